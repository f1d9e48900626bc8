// The API reference, made from the service's own OpenAPI document. Each endpoint can be tried in place.

import { apiUrl, ask, send } from "../api.js";
import { element, fill } from "../dom.js";
import { failure, scroller } from "../widgets.js";

/** @import { Child } from "../dom.js" */
/** @import { View } from "../router.js" */

/** @typedef {Record<string, any>} Spec A part of the OpenAPI document. */

const MAX_SHOWN_CHARACTERS = 100000;

/**
 * Descriptions are Markdown, of which they use paragraphs and code spans.
 * @param {string} [text]
 */
function prose(text = "") {
  return text.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
}

/** @param {string} [text] */
function paragraphs(text = "") {
  return text.split("\n\n").map((paragraph) => paragraph.trim() !== "" && element("p", {}, prose(paragraph)));
}

/**
 * @param {Spec} specification
 * @param {Spec} item
 * @returns {Spec}
 */
function resolve(specification, item) {
  if (!item.$ref) return item;
  const [, ...steps] = /** @type {string} */ (item.$ref).split("/");
  return steps.reduce((node, step) => node[step], specification);
}

/**
 * @param {Spec} schema
 * @returns {(Node | string)[]}
 */
function typeOf(schema) {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return [element("a", { href: `#${name}` }, name)];
  /** @type {Spec[] | undefined} */
  const parts = schema.oneOf ?? schema.anyOf ?? schema.allOf;
  if (parts) return parts.flatMap((each, index) => [index ? (schema.allOf ? " & " : " | ") : "", ...typeOf(each)]);
  if (schema.items) return ["list of ", ...typeOf(schema.items)];
  return [[schema.enum ?? schema.const ?? schema.type ?? "any"].flat().join(" | ")];
}

/**
 * A schema's fields, and under each its own.
 * @param {Spec} schema
 * @returns {HTMLElement[]}
 */
function fieldsOf(schema) {
  const inner = [schema.items ?? [], schema.allOf ?? [], schema.oneOf ?? []].flat().flatMap(fieldsOf);
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) =>
    element(
      "li",
      {},
      element("code", { class: "field" }, name, !schema.required?.includes(name) && "?"),
      element("span", { class: "type" }, typeOf(field)),
      prose(field.description),
      fieldsOf(field),
    ),
  );
  return fields.length > 0 ? [element("ul", { class: "fields" }, fields), ...inner] : inner;
}

/** @param {Spec} parameter */
function parameterRow({ name, required, schema, description, example }) {
  const placeholder = [example ?? schema.default ?? ""].flat()[0];
  return element(
    "label",
    { class: "parameter" },
    element("code", { class: "field" }, name, required && element("b", { title: "Required" }, "*")),
    element("span", {}, element("span", { class: "type" }, typeOf(schema)), prose(description)),
    element("input", { name, placeholder, required, "aria-label": name, autocomplete: "off", spellcheck: "false" }),
  );
}

/** @param {string} text */
function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} endpoint
 * @param {string} method
 * @param {Spec[]} parameters
 */
function trialForm(endpoint, method, parameters) {
  const body = method === "post" ? element("textarea", { rows: 6, "aria-label": "Body", placeholder: "Body" }) : null;
  const command = element("code");
  const output = element("output");
  const form = element(
    "form",
    { input: describe, submit },
    parameters.map(parameterRow),
    body,
    element("div", { class: "send" }, element("button", { "data-step": true }, "Send"), command),
    output,
  );

  function url() {
    const given = [...form.querySelectorAll("input")].filter((input) => input.value);
    return apiUrl(endpoint, new URLSearchParams(given.map((input) => [input.name, input.value])));
  }
  function describe() {
    command.textContent = `curl ${body ? "--data-binary @- " : ""}${shellQuoted(new URL(url(), location.href).href)}`;
  }
  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    try {
      const response = await send(url(), { method, body: body?.value });
      const isJson = response.headers.get("Content-Type")?.includes("json");
      const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
      const rest = text.length > MAX_SHOWN_CHARACTERS && "\n… curl gives the rest";
      fill(output, element("pre", { tabindex: 0 }, text.slice(0, MAX_SHOWN_CHARACTERS), rest));
    } catch (error) {
      fill(output, failure(error));
    }
    output.scrollIntoView({ block: "nearest" });
  }
  describe();
  return form;
}

/**
 * A section that is built when it is first opened.
 * @param {string} id
 * @param {Child} summary
 * @param {() => Child[]} content
 */
function topic(id, summary, content) {
  const body = element("div");
  const build = () => body.hasChildNodes() || fill(body, ...content());
  return element("details", { id, toggle: build }, element("summary", { "data-step": true }, summary), body);
}

/** @param {Spec} [content] A response's, by media type. */
function examplesOf(content = {}) {
  return Object.entries(content)
    .filter(([, { example }]) => example)
    .map(([type, { example }]) =>
      element(
        "details",
        { class: "example" },
        element("summary", {}, `Example of ${type}`),
        element("pre", { tabindex: 0 }, typeof example === "string" ? example : JSON.stringify(example, null, 2)),
      ),
    );
}

/**
 * @param {Spec} specification
 * @param {{path: string, method: string, operation: Spec}} entry
 */
function operationTopic(specification, { path, method, operation }) {
  const endpoint = path.slice(1);
  const summary = [
    element("span", { class: "tag" }, method.toUpperCase()),
    element("code", {}, endpoint),
    element("span", {}, prose(operation.summary)),
  ];
  return topic(endpoint, summary, () => {
    /** @type {Spec[]} */
    const parameters = (operation.parameters ?? []).map((/** @type {Spec} */ each) => resolve(specification, each));
    const responses = Object.entries(operation.responses).map(([status, reference]) => {
      const { description, content } = resolve(specification, reference);
      const schema = (content?.["application/json"] ?? content?.["application/problem+json"])?.schema;
      const type = schema && element("span", { class: "type" }, typeOf(schema));
      return element(
        "li",
        {},
        element("code", { class: "field" }, status),
        type,
        prose(description),
        examplesOf(content),
      );
    });
    const inQuery = parameters.filter((parameter) => parameter.in === "query");
    return [
      paragraphs(operation.description),
      trialForm(endpoint, method, inQuery),
      element("ul", { class: "fields" }, responses),
    ];
  });
}

/**
 * @param {URLSearchParams} _query
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function referenceView(_query, signal) {
  /** @type {Spec} */
  const specification = await ask("openapi.json", {}, signal);
  const operations = Object.entries(specification.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
  const byTag = Map.groupBy(operations, ({ operation }) => operation.tags[0]);
  const groups = /** @type {Spec[]} */ (specification.tags).map(({ name, description }) =>
    element(
      "section",
      {},
      element("h2", {}, name, element("span", {}, description)),
      byTag.get(name)?.map((entry) => operationTopic(specification, entry)),
    ),
  );
  const schemas = Object.entries(specification.components.schemas).map(([name, schema]) =>
    topic(name, element("code", {}, name), () => [
      paragraphs(schema.description),
      !schema.properties && element("p", { class: "type" }, typeOf(schema)),
      fieldsOf(schema),
    ]),
  );
  const page = element(
    "div",
    { class: "page reference" },
    element("h1", {}, "API", element("a", { class: "quiet", href: apiUrl("openapi.yaml") }, "openapi.yaml")),
    paragraphs(specification.info.description),
    groups,
    element("section", {}, element("h2", {}, "Schemas"), schemas),
  );
  page.addEventListener("click", ({ target }) => {
    const section = target instanceof Element && target.closest("summary")?.closest("details");
    if (section && section.id && !section.open) history.replaceState(history.state, "", `#${section.id}`);
  });

  /** @type {View["point"]} */
  const point = (fragment, shouldScroll) => {
    const section = [...page.querySelectorAll("details")].find(({ id }) => `#${id}` === fragment);
    if (section) section.open = true;
    if (shouldScroll) requestAnimationFrame(() => section?.scrollIntoView());
  };
  return { title: "API", element: scroller(page), point };
}
