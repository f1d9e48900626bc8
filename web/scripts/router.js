// Shows the view of the URL, follows links without a page load, and brings views back as they were left.

import { part, targetOf } from "./dom.js";
import { queryOf } from "./urls.js";
import { failure, scroller } from "./widgets.js";

/** @import { Place } from "./types.js" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element It is, or holds, one `.scroller`.
 * @property {Place} [place] The file or directory that it shows.
 * @property {HTMLElement} [outline]
 * @property {(fragment: string, shouldScroll: boolean) => void} [point] Marks what the URL's fragment names.
 * @property {(direction: number) => void} [step] What j and k do, if not moving among `[data-step]`.
 */

/** @typedef {(query: URLSearchParams, signal: AbortSignal) => Promise<View>} Loader */

/** Views kept for Back and Forward, with the pages and lines that were opened in them. */
const KEPT_VIEWS = 8;

/** @type {Map<string, View>} */
const keptViews = new Map();
/** @type {Map<number, {top: number, left: number}>} */
const scrollByEntry = new Map();

/** @type {{view: View, key: string, entry: number} | null} */
let shown = null;
let loading = new AbortController();
/** @type {{load: Loader, onShown: (view: View, query: URLSearchParams) => void}} */
let application;

export function currentView() {
  return shown?.view;
}

/** @param {View} view */
export function scrollerOf(view) {
  return /** @type {HTMLElement} */ (view.element.querySelector(".scroller") ?? view.element);
}

/**
 * @param {URLSearchParams} query
 * @param {string} key
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
async function loadView(query, key, signal) {
  try {
    const view = await application.load(query, signal);
    keptViews.delete(key);
    keptViews.set(key, view);
    for (const old of [...keptViews.keys()].slice(0, -KEPT_VIEWS)) keptViews.delete(old);
    return view;
  } catch (error) {
    keptViews.delete(key);
    return { title: "Error", element: scroller(!signal.aborted && failure(error)) };
  }
}

/**
 * A control that the next view has too, such as a filter, keeps the focus.
 * @param {HTMLElement} element
 */
function replaceView(element) {
  const focused = document.activeElement;
  part("view").replaceChildren(element);
  const twin = focused?.id && !focused.isConnected && document.getElementById(focused.id);
  if (!twin) return;
  twin.focus();
  if (twin instanceof HTMLInputElement) twin.setSelectionRange(twin.value.length, twin.value.length);
}

/**
 * @param {object} how
 * @param {boolean} [how.isReturn] By Back or Forward.
 * @param {boolean} [how.isStill] The view stays where it is scrolled to.
 * @param {boolean} [how.isFresh] The view is loaded even if it is the one shown.
 */
async function render({ isReturn, isStill, isFresh }) {
  if (shown) {
    const { scrollTop, scrollLeft } = scrollerOf(shown.view);
    scrollByEntry.set(shown.entry, { top: scrollTop, left: scrollLeft });
  }
  if (!history.state) history.replaceState({ entry: Math.random() }, "");
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;

  const query = new URLSearchParams(location.search);
  const viewQuery = queryOf({ symbol: null, tab: null }, query);
  const key = viewQuery.toString();
  let view = !isFresh && (isReturn || key === shown?.key) ? keptViews.get(key) : undefined;
  document.body.ariaBusy = "true";
  view ??= await loadView(viewQuery, key, signal);
  if (signal.aborted) return;
  document.body.ariaBusy = null;

  const isNew = view !== shown?.view;
  shown = { view, key, entry: history.state.entry };
  document.title = view.title ? `${view.title} · refdex` : "refdex";
  if (isNew) replaceView(view.element);
  application.onShown(view, query);

  const scroll = isReturn ? scrollByEntry.get(shown.entry) : undefined;
  if (scroll) scrollerOf(view).scrollTo(scroll);
  if (isNew && document.activeElement === document.body) scrollerOf(view).focus({ preventScroll: true });
  view.point?.(location.hash, !scroll && !(isStill && !isNew));
}

/**
 * @param {string} url
 * @param {{replace?: boolean, isStill?: boolean, isFresh?: boolean}} [how]
 */
export function navigate(url, { replace, isStill, isFresh } = {}) {
  if (replace || new URL(url, location.href).href === location.href) history.replaceState(history.state, "", url);
  else history.pushState(null, "", url);
  return render({ isStill, isFresh });
}

/** Forgets all that was loaded, as when the caller changes. */
export function restart() {
  keptViews.clear();
  return render({ isFresh: true });
}

/** @param {MouseEvent} event */
export function isPlainClick(event) {
  return event.button === 0 && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
}

/**
 * Selecting text in a link ends with a click, which does not mean to follow it.
 * @param {MouseEvent} event
 */
function spareSelection(event) {
  const selection = getSelection();
  const link = event.detail > 0 && targetOf(event, "a[draggable]");
  if (!link || !selection || selection.isCollapsed || !link.contains(selection.anchorNode)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const href = targetOf(event, "a[href]")?.getAttribute("href");
  if (!href || event.defaultPrevented || !isPlainClick(event)) return;
  const url = new URL(href, location.href);
  if (url.origin !== location.origin || url.pathname !== location.pathname) return;
  event.preventDefault();
  navigate(url.href);
}

/** @param {typeof application} handlers */
export function startRouter(handlers) {
  application = handlers;
  history.scrollRestoration = "manual";
  document.addEventListener("click", spareSelection, { capture: true });
  document.addEventListener("click", followLink);
  addEventListener("popstate", () => render({ isReturn: true }));
  render({});
}
