// The small pieces that several views share.

import { follow, Problem } from "./api.js";
import { element } from "./dom.js";
import { ageText } from "./format.js";

/** @import { Child } from "./dom.js" */

/** @param {string | null} kind */
export function kindTag(kind) {
  return kind && element("span", { class: "tag", "data-kind": kind }, kind.replace("_", " "));
}

/**
 * A kind as one letter, where a word has no room.
 * @param {string | null} kind
 */
export function kindLetter(kind) {
  const letter = kind === "macro" ? "#" : kind === "destructor" ? "~" : (kind?.[0] ?? "·");
  return element("span", { class: "tag letter", "data-kind": kind, "data-letter": letter, title: kind });
}

/** @param {string} time In ISO 8601. */
export function age(time) {
  return element("time", { datetime: time, title: new Date(time).toLocaleString() }, ageText(time));
}

/**
 * What stands where content would.
 * @param {string} title
 * @param {Child[]} details
 */
export function notice(title, ...details) {
  return element("div", { class: "notice", role: "status" }, element("h2", {}, title), element("p", {}, ...details));
}

/** @param {unknown} error */
export function failure(error) {
  if (!(error instanceof Problem)) reportError(error);
  const title = error instanceof Problem ? error.title : "This could not be shown";
  const box = notice(title, error instanceof Error ? error.message : String(error));
  box.classList.add("failure");
  box.role = "alert";
  return box;
}

/**
 * @param {string} label
 * @param {{label: string, url: string, isCurrent?: boolean, count?: number, key?: string}[]} items
 */
export function tabs(label, items) {
  const links = items.map((item) =>
    element(
      "a",
      { href: item.url, "aria-current": item.isCurrent && "page", "aria-keyshortcuts": item.key },
      item.label,
      item.count !== undefined && [" ", element("span", { class: "count" }, item.count.toLocaleString("en"))],
    ),
  );
  return element("nav", { class: "tabs", "aria-label": label }, links);
}

/**
 * A button that fetches `link` and hands the answer to `show`. It stays while answers have a `next`.
 * @template {{next?: string | null}} Page
 * @param {string} label
 * @param {string | null | undefined} link
 * @param {(page: Page) => void} show
 */
export function moreButton(label, link, show) {
  if (!link) return null;
  let next = link;
  const button = element("button", { class: "more", "data-step": true, click: load }, label);
  const complaint = element("span", { class: "complaint", role: "alert" });
  const row = element("div", { class: "more-row" }, button, complaint);

  async function load() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    complaint.textContent = "";
    try {
      /** @type {Page} */
      const page = await follow(next);
      show(page);
      if (page.next) next = page.next;
      else row.remove();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      complaint.textContent = error.status === 410 ? "The index has changed since. Reload the page." : error.message;
    } finally {
      button.ariaBusy = null;
    }
  }
  return row;
}

/**
 * @param {Child[]} children
 */
export function scroller(...children) {
  return element("div", { class: "scroller", tabindex: -1 }, ...children);
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} choices
 * @param {string} chosen It is added to the choices if they lack it.
 * @param {(value: string) => void} choose
 */
export function picker(label, choices, chosen, choose) {
  const select = element("select", { "aria-label": label }, options(choices, chosen));
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/**
 * @param {[value: string, text: string][]} choices
 * @param {string} chosen It is added to the choices if they lack it.
 */
export function options(choices, chosen) {
  const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
  return all.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
}
