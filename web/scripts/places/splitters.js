// Dragging a border resizes the side or the panel next to it.

import { findAll, part } from "../dom.js";

/**
 * @param {HTMLElement} splitter
 * @param {PointerEvent} event
 */
function drag(splitter, { clientX, clientY }) {
  const resized = part(splitter.dataset.resizes ?? "");
  const { left, right, bottom } = resized.getBoundingClientRect();
  const size = { files: clientX - left, outline: right - clientX, panel: bottom - clientY }[resized.id];
  resized.style.flexBasis = `${size}px`;
}

export function startSplitters() {
  for (const splitter of findAll(document, ".splitter")) {
    splitter.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      splitter.setPointerCapture(event.pointerId);
    });
    splitter.addEventListener(
      "pointermove",
      (event) => splitter.hasPointerCapture(event.pointerId) && drag(splitter, event),
    );
  }
}
