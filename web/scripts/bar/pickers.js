// The project and version that searches go to, and that the view is of.

import { fill, part } from "../dom.js";
import { findProject, knownProjects } from "../projects.js";
import { currentView, navigate } from "../router.js";
import { changedUrl, placeUrl, scopeOf } from "../urls.js";
import { options } from "../widgets.js";

/** @import { Place } from "../types.js" */

const projectPicker = /** @type {HTMLSelectElement} */ (part("project"));
const versionPicker = /** @type {HTMLSelectElement} */ (part("version"));
/** @type {{project: string[], version?: string}} */
let scope = { project: [] };

export function pickedScope() {
  return scope;
}

function update() {
  const projects = knownProjects();
  const isAlone = projects.length === 1;
  const project = scope.project.length > 1 ? undefined : isAlone ? projects[0] : findProject(scope.project[0]);
  /** @type {[string, string][]} */
  const choices = projects.map(({ name }) => [name, name]);
  if (!isAlone) choices.unshift(["", "All projects"]);
  fill(projectPicker, options(choices, project?.name ?? scope.project.join(", "))).hidden = projects.length === 0;

  /** @type {[string, string][]} */
  const versions = project?.versions.map(({ name }) => [name, name]) ?? [["", "Default versions"]];
  fill(versionPicker, options(versions, scope.version ?? project?.default_version ?? ""));
  versionPicker.hidden = (!project && !scope.version) || new URLSearchParams(location.search).get("view") === "changes";
}

/**
 * @param {URLSearchParams} query
 * @param {Place | undefined} place
 */
export function showScope(query, place) {
  scope = place ? { project: [place.project], version: place.version } : scopeOf(query);
  update();
}

projectPicker.addEventListener("change", () => {
  const project = projectPicker.value;
  if (!currentView()?.place) navigate(changedUrl({ project, version: null, old: null, new: null }));
  else if (project) navigate(placeUrl("tree", { project, path: "" }));
  else {
    // A file stays in sight, and only the next search widens.
    scope = { project: [] };
    update();
  }
});
versionPicker.addEventListener("change", () => navigate(changedUrl({ version: versionPicker.value })));
