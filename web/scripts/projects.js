// The projects that the caller may see, as last fetched.

import { ask } from "./api.js";

/** @import { Place, Project } from "./types.js" */

/** @type {Project[] | null} */
let projects = null;

export async function loadProjects() {
  projects = (await ask("projects")).projects;
  return projects;
}

export async function ensureProjects() {
  return projects ?? loadProjects();
}

export function forgetProjects() {
  projects = null;
}

export function knownProjects() {
  return projects ?? [];
}

/** @param {string | undefined} name */
export function findProject(name) {
  return projects?.find((project) => project.name === name);
}

/**
 * Whether the API can reach the git repository of a place.
 * @param {Place} place
 */
export function hasHistory(place) {
  const project = findProject(place.project);
  const name = place.version ?? project?.default_version;
  return Boolean(project?.versions.find((version) => version.name === name)?.history);
}
