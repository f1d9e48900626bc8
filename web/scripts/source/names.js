// What the names in a listing do: a click goes or lists, and resting on one shows its card.

import { ask, optional } from "../api.js";
import { element, fill, findAll, part } from "../dom.js";
import { relationsOf } from "../results/relations.js";
import { symbolCard } from "../results/symbols.js";
import { isPlainClick, navigate } from "../router.js";
import { fileUrl } from "../urls.js";
import { choiceOf, listOf, nameOf } from "./painter.js";
import { openPanel, panelUrl } from "./panel.js";

/** @import { Name } from "./painter.js" */

const REST_MILLISECONDS = 350;
const LEAVE_MILLISECONDS = 200;
const EDGE = 8;

const card = part("hover");
let timer = 0;
/** @type {Element | null} */
let cardOwner = null;

/** Returns whether there was a card. */
export function hideCard() {
  const wasShown = !card.hidden;
  clearTimeout(timer);
  cardOwner?.removeAttribute("aria-describedby");
  cardOwner = null;
  fill(card).hidden = true;
  return wasShown;
}

/** @param {Name} name */
function subjectOf(name) {
  return name.symbol?.id ?? name.text;
}

/** @param {Element} anchor */
function placeCard(anchor) {
  const around = anchor.getBoundingClientRect();
  const { width, height } = card.getBoundingClientRect();
  const fitsBelow = around.bottom + height + EDGE <= innerHeight || around.top < height + EDGE;
  card.style.left = `${Math.max(EDGE, Math.min(around.left, innerWidth - width - EDGE))}px`;
  card.style.top = `${fitsBelow ? around.bottom + 4 : around.top - height - 4}px`;
}

/**
 * @param {Element} anchor
 * @param {Name} name
 */
async function showCard(anchor, name) {
  const { symbol, place } = name;
  hideCard();
  cardOwner = anchor;
  const details =
    symbol && (await optional(ask("symbol", { id: symbol.id, project: place.project, version: place.version })));
  if (cardOwner !== anchor || !anchor.isConnected) return;

  const described = details?.symbols[0] ?? symbol;
  const links = relationsOf(details?.symbols ?? [], "").map(({ endpoint, label }) =>
    element("a", { href: panelUrl(subjectOf(name), endpoint), tabindex: -1, "data-tab": endpoint }, label),
  );
  fill(
    card,
    described
      ? symbolCard(described, place)
      : element("p", {}, element("code", {}, name.text), " is known by its spelling alone: no compiler resolved it."),
    element("nav", { click: (event) => openTab(event, name) }, links),
  );
  anchor.setAttribute("aria-describedby", card.id);
  card.hidden = false;
  placeCard(anchor);
}

/**
 * @param {MouseEvent} event
 * @param {Name} name
 */
function openTab(event, name) {
  const tab = event.target instanceof HTMLElement && event.target.dataset.tab;
  if (!tab || !isPlainClick(event)) return;
  event.preventDefault();
  openPanel(subjectOf(name), tab);
}

/**
 * @param {() => void} action
 * @param {number} milliseconds
 */
function schedule(action, milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(action, milliseconds);
}

/**
 * A name that is known by spelling alone has no location, so its one definition is asked for.
 * @param {Name} name
 */
async function goBySpelling(name) {
  const { project, version } = name.place;
  const answer = await optional(ask("definitions", { ...choiceOf(name), project, version, precise: false }));
  const line = answer?.total.lines === 1 && answer.files[0].functions[0].lines[0];
  if (line) navigate(fileUrl(answer.files[0], line.line, line.matches[0].column));
  else openPanel(subjectOf(name), "definitions");
}

/** @param {MouseEvent} event */
function click(event) {
  const name = nameOf(event.target);
  const tab = name && listOf(name);
  hideCard();
  if (!name || !tab || !isPlainClick(event)) return;
  event.preventDefault();
  if (name.occurrence.link === "definition") goBySpelling(name);
  else openPanel(subjectOf(name), tab, event.detail === 0);
}

/** Lists the references of the name that has the focus, or else of the one whose card is shown. */
export function listReferences() {
  const name = nameOf(document.activeElement) ?? nameOf(cardOwner);
  if (name) openPanel(subjectOf(name), "references", true);
}

/** @param {HTMLElement} listing */
export function enlivenNames(listing) {
  /** @type {HTMLElement[]} */
  let lit = [];

  /** @param {Event} event */
  function enter({ target }) {
    const name = nameOf(target);
    if (!name) return;
    for (const other of lit) other.classList.remove("same");
    lit = name.symbol ? findAll(listing, `[data-symbol="${name.symbol.id}"]`) : [];
    for (const other of lit) other.classList.add("same");
  }
  /** @param {Event} event */
  function rest({ target }) {
    const name = nameOf(target);
    if (name && target instanceof Element) schedule(() => showCard(target, name), REST_MILLISECONDS);
  }
  /** @param {Event} event */
  function leave({ target }) {
    if (nameOf(target)) schedule(hideCard, LEAVE_MILLISECONDS);
  }

  // Scrolling brings names under a still pointer; only one that moves means them.
  /** @type {EventTarget | null} */
  let pointed = null;
  listing.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons || event.target === pointed) return;
    pointed = event.target;
    enter(event);
    rest(event);
  });
  listing.addEventListener("pointerout", (event) => {
    pointed = null;
    leave(event);
  });
  listing.addEventListener("focusin", enter);
  listing.addEventListener("keyup", (event) => event.key === "Tab" && rest(event));
  listing.addEventListener("focusout", leave);
  listing.addEventListener("scroll", () => card.hidden || hideCard(), { passive: true });
  listing.addEventListener("click", click);
}

card.addEventListener("pointerenter", () => clearTimeout(timer));
card.addEventListener("pointerleave", () => schedule(hideCard, LEAVE_MILLISECONDS));
