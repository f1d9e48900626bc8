// The one search box and its list of completions.

import { element, fill, part } from "../dom.js";
import { phraseOf } from "../format.js";
import { navigate } from "../router.js";
import { pageUrl } from "../urls.js";
import { complete } from "./completion.js";
import { pickedScope } from "./pickers.js";

/** @import { Completion } from "./completion.js" */

const TYPING_MILLISECONDS = 60;

const input = /** @type {HTMLInputElement} */ (part("query"));
const list = part("completions");
/** @type {Completion[]} */
let completions = [];
let selected = -1;
let timer = 0;
let loading = new AbortController();

/** @param {number} index -1 for none. */
function select(index) {
  selected = index;
  [...list.children].forEach((option, at) => (option.ariaSelected = String(at === index)));
  list.children[index]?.scrollIntoView({ block: "nearest" });
  if (index < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", `completion-${index}`);
}

/** @param {Completion[]} offered */
function offer(offered) {
  completions = offered;
  const options = offered.map((completion, index) =>
    element("div", { id: `completion-${index}`, role: "option", click: () => accept(completion) }, completion.label),
  );
  fill(list, options).hidden = offered.length === 0;
  input.ariaExpanded = String(offered.length > 0);
  select(-1);
}

function cancel() {
  clearTimeout(timer);
  loading.abort();
}

function close() {
  cancel();
  offer([]);
}

async function refresh() {
  loading = new AbortController();
  const { signal } = loading;
  try {
    const offered = await complete(input.value, pickedScope(), signal);
    if (!signal.aborted) offer(offered);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** @param {string} url */
function go(url) {
  close();
  input.blur();
  navigate(url, { isFresh: true });
}

/** @param {Completion} completion */
function accept({ text, url }) {
  if (url) return go(url);
  input.value = text;
  close();
}

/** @param {KeyboardEvent} event */
function press(event) {
  const chosen = completions[selected];
  if (event.isComposing) return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    if (list.hidden) refresh();
    const stops = completions.length + 1;
    select(((selected + 1 + (event.key === "ArrowDown" ? 1 : stops - 1)) % stops) - 1);
  } else if (event.key === "Enter" && chosen) accept(chosen);
  else if (event.key === "Tab" && chosen) accept({ ...chosen, url: undefined });
  else if (event.key === "Escape" && !list.hidden) close();
  else return;
  event.preventDefault();
}

/**
 * Shows the query of a URL. Other views leave the last one there, to be refined.
 * @param {URLSearchParams} query
 */
export function showQuery(query) {
  const [text, regex] = [query.get("text"), query.get("regex")];
  const shown = query.get("q") ?? query.get("name") ?? (text && phraseOf(text)) ?? (regex && `/${regex}/`);
  if (document.activeElement !== input && (shown !== null || query.size === 0)) input.value = shown ?? "";
}

input.addEventListener("input", () => {
  cancel();
  select(-1);
  timer = setTimeout(refresh, TYPING_MILLISECONDS);
});
input.addEventListener("keydown", press);
input.addEventListener("blur", close);
// The box keeps the focus, or the list would close before the click.
list.addEventListener("mousedown", (event) => event.preventDefault());
part("search").addEventListener("submit", (event) => {
  event.preventDefault();
  go(pageUrl({ q: input.value.trim(), ...pickedScope() }));
});
