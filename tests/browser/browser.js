// Chromium, and pages that fail their test if anything goes wrong in them.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import { run } from "../support/server.js";

const PATIENCE_MILLISECONDS = 30000;

export const DESKTOP = { width: 1280, height: 720 };

export async function launchBrowser() {
  const { stdout } = await run("sh", ["-c", "command -v chromium"]);
  return chromium.launch({ executablePath: stdout.trim(), args: ["--disable-gpu", "--disable-quic"] });
}

/** The one page of all tests, since a new one costs more than most of them do. */
export async function openPage(browser, baseURL) {
  const page = await browser.newPage({ baseURL, viewport: DESKTOP });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  return page;
}

/**
 * Runs `steps`, during which no script may throw, log an error, open a dialog or reach beyond `base`.
 * `refusals` are the statuses that the API is expected to answer with.
 */
export async function watching(page, base, steps, refusals = []) {
  const faults = [];
  const listeners = Object.entries({
    pageerror: (error) => faults.push(error.stack),
    dialog: (dialog) => (faults.push(`dialog ${dialog.message()}`), dialog.dismiss()),
    request: (request) => request.url().startsWith(base) || faults.push(`request to ${request.url()}`),
    console(message) {
      const isExpected = refusals.some((status) => message.text().includes(`status of ${status}`));
      if (message.type() === "error" && !isExpected) faults.push(`${message.text()} at ${message.location().url}`);
    },
  });
  for (const [event, listener] of listeners) page.on(event, listener);
  try {
    await steps();
  } finally {
    for (const [event, listener] of listeners) page.off(event, listener);
    assert.deepEqual(faults, []);
  }
}

/** Follows a link to `url` in the page that is loaded, which is much quicker than loading it again. */
export async function visit(page, url) {
  if (page.url() === "about:blank") await page.goto("");
  await page.evaluate((href) => {
    document.activeElement.blur();
    const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
    link.click();
    link.remove();
  }, url);
  await page.locator("body:not([aria-busy])").waitFor();
}

/** Waits until `read` gives `expected`. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(20);
    }
  }
}

/** Waits until the elements that fit `selector` have these texts. */
export function shows(page, selector, expected) {
  return eventually(async () => (await page.locator(selector).allTextContents()).map((text) => text.trim()), expected);
}

/** A name in the source. */
export function nameAt(page, line, name) {
  return page.locator(`.line[data-line="${line}"] a:text-is("${name}")`).first();
}
