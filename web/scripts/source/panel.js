// The panel under the source: the references and relations of the symbol that `symbol` and `tab` name in the URL.

import { ask } from "../api.js";
import { element, fill, findAll, part, targetOf } from "../dom.js";
import { resultList, totalText } from "../results/list.js";
import { findRelation, RELATIONS, relationsOf } from "../results/relations.js";
import { qualifiedName } from "../results/symbols.js";
import { currentView, isPlainClick, navigate, scrollerOf } from "../router.js";
import { changedUrl, homeOf, pageUrl } from "../urls.js";
import { failure, kindTag, notice, scroller, tabs } from "../widgets.js";

/** @import { Place } from "../types.js" */

const panel = part("panel");
let shownKey = "";
let loading = new AbortController();
/** @type {Element | null} */
let opener = null;
let wantsFocus = false;

/**
 * @param {string} subject An id, or a name that is known by spelling alone.
 * @param {string} tab
 */
export function panelUrl(subject, tab) {
  return changedUrl({ symbol: subject, tab: tab === "references" ? null : tab });
}

/**
 * @param {string} subject
 * @param {string} tab
 * @param {boolean} [byKeyboard]
 */
export async function openPanel(subject, tab, byKeyboard = false) {
  const isInside = panel.contains(document.activeElement);
  if (!isInside) opener = document.activeElement;
  wantsFocus = byKeyboard || isInside;
  await navigate(panelUrl(subject, tab), { isStill: true, replace: !panel.hidden });
  // The panel may have covered the name that opened it.
  if (!isInside && opener?.matches(".name")) opener.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export async function closePanel() {
  if (panel.hidden) return;
  await navigate(changedUrl({ symbol: null, tab: null }), { isStill: true, replace: true });
  const view = currentView();
  const target = opener instanceof HTMLElement && opener.isConnected ? opener : view && scrollerOf(view);
  target?.focus({ preventScroll: true });
}

/**
 * @param {string} subject
 * @param {string | null} tab
 * @param {Place} place
 * @param {AbortSignal} signal
 */
async function contentOf(subject, tab, { project, version }, signal) {
  const { endpoint, depth } = findRelation(tab) ?? RELATIONS[0];
  const choice = /^[0-9a-f]{16}$/.test(subject) ? { id: subject } : { name: subject };
  const { symbols } = await ask("symbol", { ...choice, project, version }, signal);
  const symbol = choice.id ? symbols[0] : undefined;
  const scope = symbol && endpoint === "definitions" ? homeOf(symbol, { project, version }) : { project, version };
  const question = { ...choice, ...scope };
  const relations = relationsOf(symbols, endpoint).map((item) => ({ ...item, url: panelUrl(subject, item.endpoint) }));
  const total = element("span", { class: "total", role: "status" });
  const fullPage = element("a", { class: "quiet" }, depth ? "Picture" : "Full page");
  const list = scroller();

  /** @param {false} [precise] */
  async function load(precise) {
    const answer = await ask(endpoint, { ...question, precise }, signal);
    const { lines, omitted } = answer.total;
    // A definition in another language is itself a hit by spelling.
    if (lines === 0 && omitted > 0 && !depth) return load(false);
    const click = () => load(false).catch((error) => signal.aborted || fill(list, failure(error)));
    fill(total, totalText(answer));
    fullPage.href = pageUrl({ view: endpoint, ...question, precise, depth });
    fill(
      list,
      answer.files.length > 0 ? resultList(answer, { isFlat: true }) : notice("Nothing found"),
      omitted > 0 &&
        element(
          "div",
          { class: "more-row" },
          element("button", { class: "more", "data-step": true, click }, `${omitted} more by spelling`),
        ),
    );
  }
  await load();

  const title = symbol ? [kindTag(symbol.kind), qualifiedName(symbol)] : element("code", {}, subject);
  return [
    element("header", {}, element("h2", {}, title), tabs("Relations", relations), total, fullPage, closeButton()),
    list,
  ];
}

function closeButton() {
  return element("button", { class: "quiet", "aria-label": "Close the panel", click: closePanel }, "✕");
}

/**
 * @param {URLSearchParams} query
 * @param {Place | undefined} place
 */
export async function showPanel(query, place) {
  const subject = query.get("symbol");
  const key = subject && place ? JSON.stringify([subject, query.get("tab"), place.project, place.version]) : "";
  panel.hidden = !key;
  if (key !== shownKey) {
    shownKey = key;
    loading.abort();
    loading = new AbortController();
    const { signal } = loading;
    if (!subject || !place) return void fill(panel);
    panel.ariaBusy = "true";
    const content = await contentOf(subject, query.get("tab"), place, signal).catch((error) =>
      signal.aborted ? [] : [element("header", {}, closeButton()), failure(error)],
    );
    if (signal.aborted) return;
    fill(panel, content).ariaBusy = null;
  }
  if (wantsFocus) [...findAll(panel, "[data-step]"), ...findAll(panel, "[aria-current]")][0]?.focus();
  wantsFocus = false;
}

// The panel stays while its lines are visited, and its tabs leave the source where it is.
panel.addEventListener("click", (event) => {
  const link = targetOf(event, ".tabs a, .hit, .holder, h3 a");
  if (!(link instanceof HTMLAnchorElement) || !isPlainClick(event)) return;
  event.preventDefault();
  const [here, there] = [new URLSearchParams(location.search), new URLSearchParams(link.search)];
  if (link.closest(".tabs")) return void openPanel(here.get("symbol") ?? "", there.get("tab") ?? "references");
  for (const row of findAll(panel, ".hit[aria-current]")) row.ariaCurrent = null;
  if (link.matches(".hit")) link.ariaCurrent = "true";
  navigate(pageUrl({ symbol: here.get("symbol"), tab: here.get("tab") }, there) + link.hash);
});
