// The file tree and the outline: columns beside the view where there is room, and drawers over it where there is not.

import { element, findAll, part } from "../dom.js";
import { showTree } from "./file-tree.js";

/** @import { View } from "../router.js" */

/** @typedef {"files" | "outline"} Side */

/** frame.css has the same widths. */
const ROOM = { files: matchMedia("(min-width: 800px)"), outline: matchMedia("(min-width: 1150px)") };
const SIDES = /** @type {Side[]} */ (Object.keys(ROOM));
const isOpen = { files: ROOM.files.matches, outline: ROOM.outline.matches };
/** @type {View | undefined} */
let view;

function update() {
  const exists = { files: Boolean(view?.place), outline: Boolean(view?.outline) };
  for (const side of SIDES) {
    part(side).hidden = !(exists[side] && isOpen[side]);
    for (const button of findAll(document, `[aria-controls=${side}]`)) button.ariaExpanded = String(isOpen[side]);
  }
  if (view?.place && isOpen.files) showTree(view.place);
}

/** Returns whether one was open. */
export function closeDrawers() {
  const drawers = SIDES.filter((side) => !ROOM[side].matches && isOpen[side]);
  for (const side of drawers) isOpen[side] = false;
  update();
  return drawers.length > 0;
}

/** @param {View} shown */
export function showSides(shown) {
  if (shown !== view) part("outline").replaceChildren(shown.outline ?? "");
  view = shown;
  closeDrawers();
}

/** @param {Side} side */
export function focusSide(side) {
  isOpen[side] = true;
  update();
  const first = ["input", "[aria-current]", "[data-step]"].flatMap((selector) => findAll(part(side), selector))[0];
  (first ?? Object.assign(part(side), { tabIndex: -1 })).focus();
}

/**
 * @param {Side} side
 * @param {string} label
 */
export function sideButton(side, label) {
  function click() {
    isOpen[side] = !isOpen[side];
    update();
  }
  return element("button", {
    class: `quiet toggle ${side}`,
    "aria-controls": side,
    "aria-label": label,
    title: label,
    click,
  });
}

for (const side of SIDES)
  ROOM[side].addEventListener("change", ({ matches }) => {
    isOpen[side] = matches;
    update();
  });
part("view").addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Element && target.matches(".toggle"))) closeDrawers();
});
