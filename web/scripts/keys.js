// The keys that work anywhere but in a field. index.html lists them for the reader.

import { findAll, part, targetOf } from "./dom.js";
import { closeDrawers, focusSide } from "./places/sides.js";
import { currentView, scrollerOf } from "./router.js";
import { hideCard, listReferences } from "./source/names.js";
import { closePanel } from "./source/panel.js";

const help = /** @type {HTMLDialogElement} */ (part("keys"));

/** @param {number} direction */
function step(direction) {
  const focused = document.activeElement ?? document.body;
  const region = focused.closest("#panel, .side");
  const view = currentView();
  if (!region && view?.step) return view.step(direction);

  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const isBeyond = (/** @type {Element} */ stop) =>
    focused.compareDocumentPosition(stop) & side && stop.checkVisibility();
  const stops = findAll(region ?? part("view"), "[data-step]");
  (direction > 0 ? stops.find(isBeyond) : stops.findLast(isBeyond))?.focus();
}

function focusView() {
  const view = currentView();
  if (view) scrollerOf(view).focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function dismiss(event) {
  if (hideCard()) return;
  if (closeDrawers() || targetOf(event, "input, select, textarea, .side")) focusView();
  else closePanel();
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  "/": () => {
    part("query").focus();
    /** @type {HTMLInputElement} */ (part("query")).select();
  },
  "?": () => help.showModal(),
  j: () => step(1),
  k: () => step(-1),
  r: listReferences,
  f: () => focusSide("files"),
  o: () => focusSide("outline"),
};

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || help.open) return;
  if (event.key === "Escape") {
    // In a search field, the browser would empty it.
    event.preventDefault();
    return dismiss(event);
  }
  const isInList = targetOf(event, ".side, #panel");
  if (isInList && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    event.preventDefault();
    return step(event.key === "ArrowDown" ? 1 : -1);
  }
  if (targetOf(event, "input, select, textarea")) return;

  const control = /^[a-z]$/.test(event.key) && findAll(part("view"), `[aria-keyshortcuts=${event.key}]`)[0];
  if (control) control instanceof HTMLInputElement ? control.focus() : control.click();
  else if (ACTIONS[event.key]) ACTIONS[event.key]();
  else return;
  event.preventDefault();
}

export function startKeys() {
  document.addEventListener("keydown", press);
  part("show-keys").addEventListener("click", ACTIONS["?"]);
}
