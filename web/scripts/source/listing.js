// A file's numbered lines. All of the text is always in the page, so that finding and copying work, but in blocks of a
// known height that the browser lays out only when they come near. A block gets its colours and links then, or when
// the browser is idle.

import { element, fill, findAll, targetOf } from "../dom.js";
import { navigate } from "../router.js";
import { linesOf } from "../urls.js";
import { scroller } from "../widgets.js";

/** @import { LineRange, Source } from "../types.js" */

export const BLOCK_LINES = 50;
/** Later lines are dressed only when they come near, so that a huge file does not fill the memory with links. */
const MAX_IDLE_LINES = 30000;
const TAB_WIDTH = 8;

/** @typedef {(text: string, line: number) => (Node | string)[]} Painter */
/** @typedef {(first: number, last: number) => Node} Margin What stands left of those lines' numbers. */

/**
 * @typedef {object} Block
 * @property {number} first
 * @property {string[]} lines
 * @property {HTMLElement} element
 * @property {Painter} [paint]
 * @property {LineRange[]} inactive
 * @property {HTMLElement[]} [rows] Once it is dressed.
 */

/**
 * At least the width of a line, in characters. Blocks clip what overflows them, so they must be told.
 * @param {string} line
 */
function widthOf(line) {
  let width = 0;
  for (let index = 0; index < line.length; index++) {
    const unit = line.charCodeAt(index);
    width += unit === 9 ? TAB_WIDTH - (width % TAB_WIDTH) : unit < 0x1100 ? 1 : 2;
  }
  return width;
}

/** @param {() => void} work */
function whenIdle(work) {
  if ("requestIdleCallback" in window) requestIdleCallback(work);
  else setTimeout(work, 50);
}

export class Listing {
  /** @type {Block[]} */
  #blocks = [];
  #totalLines = 0;
  #width = 0;
  #marked = { first: 0, last: 0, column: 0 };
  #margin;
  #body = element("div", { class: "listing", click: (event) => this.#clickNumber(event) });
  element = scroller(this.#body);
  #observer = new IntersectionObserver((entries) => this.#dressNear(entries), {
    root: this.element,
    rootMargin: "100% 0px",
  });

  /** @param {Margin} [margin] */
  constructor(margin) {
    this.#margin = margin;
    this.element.classList.add("source");
    this.element.classList.toggle("with-margin", Boolean(margin));
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "a" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      getSelection()?.selectAllChildren(this.#body);
    });
    // Browsers ration changes of the URL, so a key that is held changes it only when it is let go.
    this.element.addEventListener("keyup", ({ key }) => {
      if ((key === "j" || key === "k") && this.#marked.first)
        navigate(`#${this.#marked.first}`, { replace: true, isStill: true });
    });
  }

  /**
   * Takes a part of the file that starts at a block's first line. Blocks that already show its text are left alone.
   * @param {Source} source
   * @param {Painter} paint
   */
  show(source, paint) {
    this.#resize(source.total_lines);
    const lines = source.text.split("\n");
    if (lines.at(-1) === "") lines.pop();
    for (let start = 0; start < lines.length; start += BLOCK_LINES) {
      const block = this.#blocks[(source.first_line - 1 + start) / BLOCK_LINES];
      const own = lines.slice(start, start + BLOCK_LINES);
      const text = `${own.join("\n")}\n`;
      if (block.paint && text === `${block.lines.join("\n")}\n`) continue;
      const inactive = (source.inactive ?? []).filter(
        (range) => range.last_line >= block.first && range.first_line < block.first + BLOCK_LINES,
      );
      Object.assign(block, { lines: own, paint, inactive, rows: undefined });
      fill(block.element, element("div", { class: "gutter" }), element("div", { class: "lines" }, text));
      this.#width = Math.max(this.#width, ...own.map(widthOf));
      this.#observer.observe(block.element);
    }
    this.#body.style.setProperty("--width", String(this.#width));
    whenIdle(() => this.#dressFrom(0));
  }

  /** @param {number} totalLines */
  #resize(totalLines) {
    if (totalLines === this.#totalLines) return;
    this.#totalLines = totalLines;
    this.#observer.disconnect();
    this.#blocks = Array.from({ length: Math.ceil(totalLines / BLOCK_LINES) }, (_, index) => {
      const block = element("div", { class: "block", "data-index": index });
      block.style.setProperty("--lines", String(Math.min(BLOCK_LINES, totalLines - index * BLOCK_LINES)));
      return { first: index * BLOCK_LINES + 1, lines: [], inactive: [], element: block };
    });
    this.#body.style.setProperty("--digits", String(Math.max(String(totalLines).length, 3)));
    fill(
      this.#body,
      this.#blocks.map((block) => block.element),
    );
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #dressNear(entries) {
    for (const { isIntersecting, target } of entries)
      if (isIntersecting) this.#dress(this.#blocks[Number(target.getAttribute("data-index"))]);
  }

  /**
   * Dressing a block drops what the browser's search has found in it, so it is best done before anyone searches.
   * @param {number} start
   */
  #dressFrom(start) {
    const index = this.#blocks.findIndex((block, at) => at >= start && block.paint && !block.rows);
    if (index < 0 || index * BLOCK_LINES >= MAX_IDLE_LINES || !this.element.isConnected) return;
    this.#dress(this.#blocks[index]);
    whenIdle(() => this.#dressFrom(index + 1));
  }

  /** @param {Block} block */
  #dress(block) {
    const { first, lines, paint } = block;
    if (block.rows || !paint) return;
    this.#observer.unobserve(block.element);
    block.rows = lines.map((text, index) => {
      const line = first + index;
      const isInactive = block.inactive.some((range) => range.first_line <= line && line <= range.last_line);
      const row = element("div", { class: isInactive ? "line inactive" : "line", "data-line": line });
      row.classList.toggle("marked", this.#marked.first <= line && line <= this.#marked.last);
      return fill(row, paint(text, line), "\n");
    });
    const numbers = lines.map((_, index) =>
      element("a", { href: `#${first + index}`, "data-number": first + index, tabindex: -1 }),
    );
    fill(
      block.element,
      element(
        "div",
        { class: "gutter" },
        this.#margin?.(first, first + lines.length - 1),
        element("div", { class: "numbers", "aria-hidden": "true" }, numbers),
      ),
      element("div", { class: "lines" }, block.rows),
    );
  }

  /** @param {number} line */
  #rowAt(line) {
    const block = this.#blocks[Math.floor((line - 1) / BLOCK_LINES)];
    if (block) this.#dress(block);
    return block?.rows?.[line - block.first];
  }

  /** @param {MouseEvent} event */
  #clickNumber(event) {
    const line = targetOf(event, "[data-number]")?.dataset.number;
    if (!line || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const from = event.shiftKey && this.#marked.first;
    navigate(from ? `#${Math.min(from, Number(line))}-${Math.max(from, Number(line))}` : `#${line}`, {
      replace: true,
      isStill: true,
    });
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.#body).lineHeight);
  }

  /** The marked line if it is in sight, else the first line that is. */
  get currentLine() {
    const height = this.#lineHeight;
    const top = Math.floor(this.element.scrollTop / height) + 1;
    const { first } = this.#marked;
    return first >= top && first <= top + this.element.clientHeight / height ? first : top;
  }

  /**
   * Marks the lines that a URL's fragment names.
   * @param {string} fragment
   * @param {boolean} shouldScroll
   */
  point(fragment, shouldScroll) {
    this.#marked = linesOf(fragment) ?? { first: 0, last: 0, column: 0 };
    const { first, last, column } = this.#marked;
    for (const row of findAll(this.#body, ".marked")) row.classList.remove("marked");
    for (const block of this.#blocks)
      for (let line = Math.max(first, block.first); line <= Math.min(last, block.first + BLOCK_LINES - 1); line++)
        block.rows?.[line - block.first]?.classList.add("marked");
    if (!first || !shouldScroll) return;

    const { scrollTop, clientHeight } = this.element;
    const top = (Math.min(first, this.#totalLines) - 1) * this.#lineHeight;
    const slack = Math.min(3 * this.#lineHeight, clientHeight / 4);
    if (top < scrollTop + slack || top > scrollTop + clientHeight - 2 * slack)
      this.element.scrollTop = top - clientHeight / 4;
    if (this.element.contains(document.activeElement)) this.#focus(first, column);
  }

  /**
   * Tab goes on from here.
   * @param {number} line
   * @param {number} column
   */
  #focus(line, column) {
    const row = this.#rowAt(line);
    const target = row && (findAll(row, `[data-column="${column}"]`)[0] ?? Object.assign(row, { tabIndex: -1 }));
    target?.focus({ preventScroll: true });
  }

  /** @param {number} direction */
  step(direction) {
    const current = this.currentLine;
    const line = current === this.#marked.first ? current + direction : current;
    if (line < 1 || line > this.#totalLines) return;
    this.point(`#${line}`, false);
    const top = (line - 1) * this.#lineHeight;
    const lowest = top + 3 * this.#lineHeight - this.element.clientHeight;
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), top - this.#lineHeight);
    this.#focus(line, 0);
  }
}
