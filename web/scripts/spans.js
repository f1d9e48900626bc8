// Cuts a line at the API's columns, which count code points where JavaScript counts UTF-16 units.

/** @typedef {{column: number, length: number}} Span */

/**
 * The pieces of `text`, with each span made a node by `wrap`. Of spans that overlap, the first is kept.
 * @template {Span} S
 * @param {string} text
 * @param {S[]} spans In order of column.
 * @param {(text: string, span: S) => Node} wrap
 * @param {number} [firstColumn] Of the text, if it is an excerpt.
 */
export function wrapSpans(text, spans, wrap, firstColumn = 1) {
  const points = /[\ud800-\udbff]/.test(text) ? Array.from(text) : null;
  const size = (points ?? text).length;
  /** @type {(start: number, end: number) => string} */
  const cut = (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));

  /** @type {(Node | string)[]} */
  const pieces = [];
  let done = 0;
  for (const span of spans) {
    const start = span.column - firstColumn;
    if (start < done || start >= size || span.length === 0) continue;
    if (start > done) pieces.push(cut(done, start));
    done = start + span.length;
    pieces.push(wrap(cut(start, done), span));
  }
  if (done < size) pieces.push(cut(done, size));
  return pieces;
}
