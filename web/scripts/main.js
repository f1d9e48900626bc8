// The table of views, and what follows each of them into the frame.

import { Problem } from "./api.js";
import { showScope } from "./bar/pickers.js";
import { showQuery } from "./bar/search-box.js";
import { startTheme } from "./bar/theme.js";
import { startKeys } from "./keys.js";
import { showSides } from "./places/sides.js";
import { startSplitters } from "./places/splitters.js";
import { ensureProjects } from "./projects.js";
import { startRouter } from "./router.js";
import { hideCard } from "./source/names.js";
import { showPanel } from "./source/panel.js";
import { ANSWER_STYLES, answerView } from "./views/answer.js";
import { diagnosticsView } from "./views/diagnostics.js";
import { diffView } from "./views/diff.js";
import { annotateView, fileView } from "./views/file.js";
import { historyView } from "./views/history.js";
import { homeView } from "./views/home.js";
import { referenceView } from "./views/reference.js";
import { showSession, signInView } from "./views/sign-in.js";
import { treeView } from "./views/tree.js";

/** @import { Loader, View } from "./router.js" */

/**
 * A link may not know whether its path is a file or a directory. If it is neither, the first refusal is shown.
 * @param {Loader} first
 * @param {Loader} second
 * @returns {Loader}
 */
function either(first, second) {
  return (query, signal) =>
    first(query, signal).catch((error) => {
      if (!(error instanceof Problem && [400, 404].includes(error.status))) throw error;
      return second(query, signal).catch(() => Promise.reject(error));
    });
}

/** @type {Map<string, Loader>} */
const VIEWS = new Map(
  Object.entries({
    ...Object.fromEntries(Object.keys(ANSWER_STYLES).map((name) => [name, answerView])),
    home: homeView,
    file: either(fileView, treeView),
    tree: either(treeView, fileView),
    history: historyView,
    annotate: annotateView,
    diff: diffView,
    diagnostics: diagnosticsView,
    api: referenceView,
  }),
);

/** @type {Loader} */
async function load(query, signal) {
  const name = query.get("view") ?? (["q", "text", "regex"].some((key) => query.get(key)) ? "search" : "home");
  const loader = VIEWS.get(name);
  try {
    if (name !== "home") await ensureProjects();
    if (!loader) throw new Problem(404, "Not Found", `There is no view '${name}'.`);
    return await loader(query, signal);
  } catch (error) {
    if (error instanceof Problem && error.status === 401) return signInView();
    throw error;
  }
}

/**
 * @param {View} view
 * @param {URLSearchParams} query
 */
function onShown(view, query) {
  hideCard();
  showQuery(query);
  showScope(query, view.place);
  showSides(view);
  showPanel(query, view.place);
}

startTheme();
startKeys();
startSplitters();
startRouter({ load, onShown });
showSession();
