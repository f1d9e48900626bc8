// The parts of the API's answers that the page reads. openapi.yaml describes them whole.

/**
 * @typedef {{project?: string | string[], version?: string}} Scope
 * @typedef {{project: string, version?: string, path: string}} Place
 * @typedef {{first_line: number, last_line: number}} LineRange
 */

/**
 * @typedef {object} CodeSymbol
 * @property {string} id
 * @property {string} name
 * @property {string} qualified_name
 * @property {string} kind
 * @property {string} signature
 * @property {string} project
 * @property {{path: string, line: number, column: number} | null} location
 * @property {{definitions: number, declarations: number, references: number}} counts
 * @property {string} [change]
 * @property {string} [old_signature]
 */

/**
 * @typedef {"bases" | "derived" | "overrides" | "overridden" | "targets" | "specializations"} DirectRelation
 * @typedef {CodeSymbol & {
 *   doc: string | null, size: number | null, offset: number | null, relations: Record<DirectRelation, {id: string}[]>
 * }} SymbolDetail
 * @typedef {{total: {symbols: number}, symbols: SymbolDetail[]}} SymbolDetails
 */

/**
 * @typedef {{
 *   column: number, length: number, symbol: string | null, kind: string | null, roles: string[], precise: boolean
 * }} Match
 * @typedef {{line: number, text: string, text_column?: number, matches: Match[]}} Line
 * @typedef {{
 *   function: {id: string | null, name: string, qualified_name: string, line: number} | null, lines: Line[]
 * }} Group
 * @typedef {Place & {
 *   total_lines: number, more: string | null, links: {history?: string, annotate?: string}, functions: Group[]
 * }} FileHits
 */

/**
 * @typedef {object} Answer
 * @property {{files: number, lines: number, symbols?: number, exact: boolean, stopped?: string, omitted: number}} total
 * @property {CodeSymbol[]} symbols
 * @property {FileHits[]} files
 * @property {{from: string, to: string, roles?: string[]}[]} [edges]
 * @property {string[]} [suggestions]
 * @property {string | null} next
 */

/**
 * @typedef {Match & {line: number, link: string}} Occurrence
 * @typedef {object} Source
 * @property {string} text
 * @property {number} first_line
 * @property {number} total_lines
 * @property {LineRange[]} [inactive]
 * @property {Occurrence[]} [occurrences]
 * @property {CodeSymbol[]} [symbols]
 * @property {{line: number, column: number, length: number, path: string | null}[]} [includes]
 * @property {Record<string, number[]>} [tokens] By class: line, column and length, again and again.
 */

/**
 * @typedef {Place & Source & {last_line: number, parsed: string, errors: number}} SourceFile
 * @typedef {{
 *   name: string, qualified_name: string, kind: string | null, signature: string, line: number, column: number,
 *   extent: LineRange, children: OutlineItem[]
 * }} OutlineItem
 * @typedef {{
 *   name: string, path: string, type: "file" | "directory", size: number, lines: number, modified?: string,
 *   errors?: number, content?: string
 * }} Entry
 */

/**
 * @typedef {{
 *   name: string, commit: string | null, indexed: string, files: number, bytes: number, history: boolean,
 *   coverage: {clean: number, with_errors: number, spelled: number, skipped: number}
 * }} Version
 * @typedef {{name: string, default_version: string, versions: Version[]}} Project
 * @typedef {{
 *   project: string, version: string, path: string | null, parsed: string, errors: number, failure: string | null,
 *   diagnostics: {path: string | null, line: number | null, column: number | null, message: string}[]
 * }} Unit
 */

/**
 * @typedef {{id: string, parents: string[], author: string, date: string, subject: string, message: string}} Commit
 * @typedef {{path: string, change: string, old_path?: string, diff: string | null}} FileChange
 * @typedef {Commit & {total_files: number, files: FileChange[]}} LogEntry
 * @typedef {Place & {total: {commits: number, exact: boolean}, shallow: boolean, commits: LogEntry[],
 *   next: string | null}} Log
 * @typedef {Place & {commits: Commit[], lines: {commit: string | null, text: string}[]}} Annotation
 * @typedef {{old_line: number, old_count: number, new_line: number, new_count: number, lines: string[]}} Hunk
 * @typedef {{revision: string | null, path: string | null}} DiffSide
 * @typedef {Place & {old: DiffSide, new: DiffSide, total: {added: number, removed: number}, hunks: Hunk[]}} Diff
 */

/**
 * @typedef {DirectRelation | "search" | "symbols" | "definitions" | "references" | "callers" | "callees" | "call-path"
 *   | "members" | "unreferenced" | "includes" | "includers" | "changes"} LinesEndpoint
 * @typedef {Record<LinesEndpoint, Answer> & {
 *   symbol: SymbolDetails,
 *   file: SourceFile,
 *   outline: {symbols: OutlineItem[]},
 *   tree: Place & {entries: Entry[]},
 *   history: Log,
 *   annotate: Annotation,
 *   diff: Diff,
 *   projects: {projects: Project[]},
 *   diagnostics: {total: {units: number}, units: Unit[], next: string | null},
 *   "openapi.json": any,
 * }} Answers
 */

export {};
