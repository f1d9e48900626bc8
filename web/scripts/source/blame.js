// The margin of an annotated listing: for each run of lines, the commit that wrote it.

import { element } from "../dom.js";
import { shortCommit } from "../format.js";
import { placeUrl } from "../urls.js";

/** @import { Annotation, Commit, Place } from "../types.js" */
/** @import { Margin } from "./listing.js" */

/**
 * @param {Commit | undefined} commit
 * @param {Place} place
 * @param {number} line
 */
function labelOf(commit, place, line) {
  if (!commit) return [element("a", { class: "subject", href: placeUrl("diff", place) }, "Not committed")];
  const title = `${shortCommit(commit.id)}, ${commit.author}, ${new Date(commit.date).toLocaleString()}\n\n${commit.message}`;
  const earlier = commit.parents[0] && `${placeUrl("annotate", place, { revision: commit.parents[0] })}#${line}`;
  return [
    element("time", { datetime: commit.date }, commit.date.slice(0, 10)),
    element("span", { class: "author" }, commit.author),
    element("a", { class: "subject", href: placeUrl("diff", place, { new: commit.id }), title }, commit.subject),
    !!earlier && element("a", { class: "earlier", href: earlier, title: "Annotate as it was before this commit" }, "↶"),
  ];
}

/**
 * @param {Annotation} annotation
 * @returns {Margin}
 */
export function blameMargin(annotation) {
  const { lines } = annotation;
  const byAge = annotation.commits.toSorted((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const commits = new Map(byAge.map((commit, index) => [commit.id, { commit, youth: (index + 1) / byAge.length }]));

  return (first, last) => {
    const margin = element("div", { class: "blame" });
    for (let start = first, end; start <= Math.min(last, lines.length); start = end) {
      const id = lines[start - 1].commit;
      for (end = start + 1; end <= last && lines[end - 1]?.commit === id;) end++;
      const known = commits.get(id ?? "");
      const isContinued = lines[start - 2]?.commit === id;
      const run = element("div", { class: isContinued && "continued" }, labelOf(known?.commit, annotation, start));
      run.style.setProperty("--lines", String(end - start));
      run.style.setProperty("--youth", String(known?.youth ?? 1));
      margin.append(run);
    }
    return margin;
  };
}
