// The page's only way to the service: the public API, by relative URLs, so that a path prefix works.

import { queryOf, queryText } from "./urls.js";

/** @import { Answers } from "./types.js" */
/** @import { Values } from "./urls.js" */

/** An answer of `application/problem+json`, or a request that got none (status 0). */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} title
   * @param {string} detail
   */
  constructor(status, title, detail) {
    super(detail);
    this.status = status;
    this.title = title;
  }
}

/**
 * @param {string} endpoint
 * @param {Values | URLSearchParams} [parameters]
 */
export function apiUrl(endpoint, parameters = {}) {
  const text = queryText(parameters instanceof URLSearchParams ? parameters : queryOf(parameters));
  return `api/v1/${endpoint}${text && "?"}${text}`;
}

/**
 * A link that the API gave, such as `next`, as this page reaches it.
 * @param {string} link
 */
export function ownUrl(link) {
  return link.slice(link.indexOf("api/v1/"));
}

/**
 * Fetches a successful answer, or throws a Problem.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function send(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options?.signal?.aborted ? error : new Problem(0, "No answer", "The server cannot be reached.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Problem(
    response.status,
    problem.title ?? `Error ${response.status}`,
    problem.detail ?? response.statusText,
  );
}

/**
 * @template {keyof Answers} Endpoint
 * @param {Endpoint} endpoint
 * @param {Values | URLSearchParams} [parameters]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Endpoint]>}
 */
export async function ask(endpoint, parameters, signal) {
  return (await send(apiUrl(endpoint, parameters), { signal })).json();
}

/**
 * The answer at a `next` or `more` link.
 * @param {string} link
 * @returns {Promise<any>}
 */
export async function follow(link) {
  return (await send(ownUrl(link))).json();
}

/**
 * For what a view can do without: a refusal becomes null.
 * @template T
 * @param {Promise<T>} answer
 */
export function optional(answer) {
  return answer.catch((error) => {
    if (error instanceof Problem) return null;
    throw error;
  });
}
