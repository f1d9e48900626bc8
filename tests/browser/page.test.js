// The web front-end, as a reader uses it, in Chromium against a real server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { after, afterEach, before, describe, it } from "node:test";
import { startServer } from "../support/server.js";
import { DESKTOP, eventually, launchBrowser, nameAt, openPage, shows, visit, watching } from "./browser.js";
import { indexTrees, LONG_LINES, LONG_TEXT, MARKUP, MARKUP_PATH } from "./trees.js";

const fileUrl = (file, view = "file") => `?${new URLSearchParams({ view, project: "shapes", file })}`;
const focusedText = (page) => page.evaluate(() => document.activeElement.textContent.trim());
const styleOf = (locator, name) => locator.evaluate((node, name) => getComputedStyle(node)[name], name);
const isInSight = (locator) =>
  locator.evaluate((node) => {
    const { x, y, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + 2, y + height / 2));
  });

async function search(page, text) {
  await page.getByRole("combobox", { name: "Search" }).fill(text);
  await page.keyboard.press("Enter");
}

describe("the web front-end", () => {
  let server, browser, page;
  const inPage = (title, steps, refusals) => it(title, () => watching(page, `${server.url}/`, steps, refusals));

  before(async () => {
    server = await startServer();
    await indexTrees(server);
    browser = await launchBrowser();
    page = await openPage(browser, `${server.url}/`);
  });
  afterEach(() => page.setViewportSize(DESKTOP));
  after(() => Promise.all([browser?.close(), server?.stop()]));

  inPage("goes from a search to a use, its definition, its references, derived classes and overrides", async () => {
    await page.goto("");
    await shows(page, ".project h2 a", ["bulk", "shapes"]);
    await search(page, "first.area");
    await shows(page, ".directory h2, .file h3, .holder, .hit .number", [
      "shapes/src/",
      "circle.cpp",
      "total_area()",
      "9",
    ]);
    await page.locator(".hit").click();
    await shows(page, ".line.marked", ["return first.area() + second.area();"]);

    await nameAt(page, 7, "Shape").click();
    await shows(page, ".line.marked", ["struct Shape {"]);
    await shows(page, "#files [aria-current]", ["shape.h"]);
    await nameAt(page, 4, "Shape").click();
    await shows(page, "#panel .hit .number", ["4", "8", "15", "3", "7"]);
    await page.locator("#panel").getByRole("link", { name: "Derived classes" }).click();
    await shows(page, "#panel mark", ["Square", "Circle"]);

    await page.locator("#panel .hit", { hasText: "Circle" }).click();
    await shows(page, ".line.marked", ["struct Circle : Shape {"]);
    await nameAt(page, 4, "area").click();
    await page.locator("#panel").getByRole("link", { name: "Base methods" }).click();
    await page.locator("#panel .hit", { hasText: "virtual" }).click();
    await shows(page, ".path a", ["shapes", "include", "shape.h"]);
    await nameAt(page, 5, "area").click();
    await page.locator("#panel").getByRole("link", { name: "Overrides" }).click();
    await shows(page, "#panel h3 a, #panel .number", ["shape.h", "10", "circle.cpp", "4"]);

    await page.reload();
    await shows(page, "#panel h3 a, #panel .number", ["shape.h", "10", "circle.cpp", "4"]);
    await page.goBack();
    await shows(page, ".line.marked", ["struct Circle : Shape {"]);
  });

  inPage("styles names by their link class, dims inactive code, and has a card and an outline", async () => {
    await visit(page, fileUrl("src/circle.cpp"));
    const look = async (name) => `${await styleOf(name, "fontWeight")} ${await styleOf(name, "textDecorationStyle")}`;
    const looks = [nameAt(page, 3, "Shape"), nameAt(page, 7, "total_area"), nameAt(page, 12, "forgotten")];
    assert.deepEqual(await Promise.all(looks.map(look)), ["400 solid", "700 solid", "700 dotted"]);
    await shows(page, '.line[data-line="4"] :is(.keyword, .number)', [
      "double",
      "const",
      "override",
      "return",
      "3.1416",
    ]);
    assert.ok((await styleOf(page.locator('.line[data-line="15"]'), "opacity")) < 1);
    assert.equal(await styleOf(page.locator('.line[data-line="12"]'), "opacity"), "1");

    await nameAt(page, 3, "Shape").hover();
    await shows(page, "#hover .doc", ["Anything that covers an area, however it is drawn."]);
    await page.locator("#outline").getByRole("link", { name: "forgotten" }).click();
    await shows(page, ".line.marked", ["static int forgotten() { return 0; }"]);
    await nameAt(page, 15, "total_area").click();
    await shows(page, ".line.marked", ["double total_area(const Shape &first, const Shape &second)"]);

    await page.locator("#files").getByRole("link", { name: "main.cpp" }).click();
    assert.equal(await look(nameAt(page, 9, "platform")), "400 double");
    await nameAt(page, 9, "platform").click();
    await shows(page, "#panel h3 a", ["linux.cpp", "windows.cpp"]);
    await page.locator("#panel .hit").last().click();
    await shows(page, ".line.marked a", ["platform"]);
  });

  inPage("counts columns in code points", async () => {
    await visit(page, "?view=references&name=Square::side&role=write&path=src");
    await shows(page, ".hit mark, .hit .tag", ["side", "write"]);
    await page.locator(".hit").click();
    await shows(page, ".line.marked a", ["square", "side", "total_area", "square", "square"]);
    await eventually(() => focusedText(page), "side");
  });

  inPage("opens all lines and further pages in place, and keeps them for Back", async () => {
    await visit(page, "?q=needle&sort=path");
    await shows(page, ".total", ["44 lines in 31 files"]);
    assert.equal(await page.locator(".hit").count(), 10 + 24);
    await page.getByRole("button", { name: "All 14 lines" }).click();
    await page.getByRole("button", { name: "More results" }).click();
    await eventually(() => page.locator(".hit").count(), 44);
    assert.equal(await page.locator(".more").count(), 0);

    await page.locator(".hit").last().click();
    await shows(page, ".line.marked", ["one needle"]);
    await page.goBack();
    await eventually(() => page.locator(".hit").count(), 44);
    assert.ok(await isInSight(page.locator(".hit").last()));
  });

  inPage(
    "says what is empty, wrong or not text",
    async () => {
      await visit(page, "?view=references&name=total_aera");
      await page.getByRole("link", { name: "total_area" }).click();
      await shows(page, ".symbol-card .qualified", ["total_area"]);
      await search(page, "/(/");
      assert.match(await page.getByRole("alert").textContent(), /Bad Request.*parenthesis/);
      await visit(page, fileUrl("gone.c"));
      assert.match(await page.getByRole("alert").textContent(), /Not Found.*gone\.c/);
      await visit(page, fileUrl("logo.bin"));
      await shows(page, ".notice p", ["This is a binary file."]);
      await visit(page, fileUrl("include"));
      await shows(page, ".entries a", ["shape.h"]);
    },
    [400, 404],
  );

  inPage("draws call graphs and class hierarchies", async () => {
    const columns = () =>
      page.locator(".node").evaluateAll((nodes) => {
        const byX = Map.groupBy(nodes, (node) => node.querySelector("rect").x.baseVal.value);
        const labels = (column) => column.map((node) => node.querySelector("text").textContent).sort();
        return [...byX].sort(([a], [b]) => a - b).map(([, column]) => labels(column));
      });
    await visit(page, "?view=derived&name=struct+Shape&depth=10");
    await eventually(columns, [["Shape"], ["Circle", "Square"], ["Tile"]]);
    await page.locator(".node text", { hasText: "Square" }).click();
    await eventually(columns, [["Square"], ["Tile"]]);

    await visit(page, "?view=callers&name=Circle::area");
    await page.getByLabel("Depth").selectOption("3");
    await eventually(columns, [["main"], ["countdown ↺"], ["total_area"], ["Circle::area"]]);
    assert.deepEqual([await page.locator(".edge").count(), await page.locator(".edge.dispatched").count()], [4, 1]);
    await page.locator(".node.root").focus();
    assert.equal(await page.locator(".edge.lit").count(), 1);

    await visit(page, "?view=call-path");
    await page.getByLabel("From function").fill("countdown");
    await page.getByLabel("To function").fill("Square::area");
    await page.keyboard.press("Enter");
    await eventually(columns, [["countdown"], ["total_area"], ["Square::area"]]);
  });

  inPage("shows history, blame, diffs and old text, with commit messages as text", async () => {
    await visit(page, "?q=3.1416");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByLabel("Download").click()]);
    assert.equal(download.suggestedFilename(), "circle.cpp");
    assert.match(await readFile(await download.path(), "utf8"), /^#include "shape.h"\n\nstruct Circle/);

    await page.getByLabel("History").click();
    await shows(page, ".commit h2", [`Be exact ${MARKUP}`, "Add the shapes"]);
    await shows(page, ".commit pre", ["The body has <script>alert(3)</script> too."]);
    await page.getByRole("link", { name: "Be exact" }).click();
    await shows(page, ".diff :is(.removed, .added) mark", ["14", "1416"]);
    await shows(page, ".commit h2, .total", [`Be exact ${MARKUP}`, "+3−1"]);
    await page.locator(".diff .removed a").click();
    await shows(page, ".line.marked", ["double area() const override { return 3.14; }"]);

    await page.getByRole("link", { name: "Latest" }).click();
    await nameAt(page, 3, "Shape").waitFor();
    await page.getByRole("link", { name: "Annotate" }).click();
    const [first, second] = ["Add the shapes", `Be exact ${MARKUP}`];
    await shows(page, ".blame .subject", [first, second, first, second]);
    const topOf = async (locator) => (await locator.boundingBox()).y;
    assert.equal(await topOf(page.locator(".blame > div").nth(1)), await topOf(page.locator('[data-line="4"]')));
    await page.locator(".blame .earlier").first().click();
    await shows(page, ".blame .subject", [first]);

    await page.locator(".path a").first().click();
    await page.getByRole("link", { name: "Unreferenced" }).waitFor();
    await page.getByRole("link", { name: "History" }).click();
    await page.locator(".commit").first().getByRole("link", { name: "src/circle.cpp" }).click();
    await shows(page, ".total", ["+3−1"]);
    assert.equal(await page.locator("#frame :is(img, script)").count(), 0);
  });

  inPage("keeps HTML in source, comments, paths and queries as text", async () => {
    const [directory, name] = MARKUP_PATH.split("/");
    await visit(page, "./");
    await search(page, "<script>alert(2)");
    await shows(page, ".directory h2, .file h3, mark", [`shapes/${directory}/`, name, "<script>alert(2)"]);
    await page.locator(".hit").click();
    await shows(page, ".line", [`/// ${MARKUP}`, 'const char *markup = "</div><script>alert(2)</script>";']);
    await page.reload();
    await shows(page, ".path a", ["shapes", directory, name]);
    await shows(page, "#files [aria-current]", [name]);
    await nameAt(page, 2, "markup").hover();
    await shows(page, "#hover .doc", [MARKUP]);
    assert.equal(await page.locator(":is(#frame, #hover) :is(img, script)").count(), 0);
  });

  inPage("switches projects and versions", async () => {
    await visit(page, "?q=newcomer");
    await shows(page, ".hit .number, .hit .tag", ["18", "variable"]);
    await page.getByLabel("Project").selectOption("bulk");
    await shows(page, ".notice h2", ["Nothing found"]);
    await page.getByLabel("Project").selectOption("shapes");
    await page.locator(".hit").click();
    await shows(page, '[data-line="4"] .number', ["3.1416"]);
    await page.getByLabel("Version").selectOption("old");
    await shows(page, '[data-line="4"] .number', ["3.14"]);
    await page.getByLabel("refdex home").click();
    await page.getByRole("link", { name: "Changes" }).click();
    await shows(page, ".hit mark, .hit .tag", ["newcomer", "added", "variable"]);
  });

  inPage("works by keyboard alone", async () => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await visit(page, "?view=tree&project=shapes");
    await page.locator(".entries").waitFor();
    await press("/");
    await page.keyboard.type("countd");
    await shows(page, "[role=option] .qualified", ["countdown"]);
    await press("ArrowDown", "Enter");
    await eventually(() => focusedText(page), "countdown");

    await press("g", "9", "Enter", "k");
    await shows(page, ".line.marked .comment", ["/* 😀😀 */"]);
    await press("Tab", "Tab", "Tab");
    await shows(page, "#hover .qualified", ["total_area"]);
    await press("r");
    await eventually(() => page.locator("#panel .hit:focus .number").allTextContents(), ["15"]);
    await press("j", "Enter");
    await shows(page, ".line.marked", ["double total_area(const Shape &first, const Shape &second)"]);
    await press("Escape");
    await page.locator("#panel").waitFor({ state: "hidden" });

    await press("o");
    await page.keyboard.type("forg");
    await shows(page, "#outline a", ["forgotten"]);
    await press("Enter");
    await shows(page, ".line.marked a", ["forgotten"]);
    await shows(page, "#files [aria-current]", ["circle.cpp"]);
    await press("Escape", "f", "ArrowDown", "Enter");
    await shows(page, ".path a", ["shapes", "src", "linux.cpp"]);
    await press("h");
    await shows(page, ".commit h2", ["Add the shapes"]);
    await press("?");
    await page.getByRole("dialog", { name: "Keys" }).waitFor();
    await press("Escape");
  });

  inPage("fits a phone, in the dark", async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    await page.emulateMedia({ colorScheme: "dark" });
    const brightness = async () => Number((await styleOf(page.locator("body"), "backgroundColor")).match(/\d+/)[0]);
    const views = [
      "",
      "?q=area",
      "?view=callers&name=total_area",
      "?view=api#search",
      fileUrl("src/circle.cpp", "diff"),
    ];
    await visit(page, "?view=references&name=area");
    assert.ok(await isInSight(page.locator(".symbol-row .where").first()));
    for (const url of [...views, fileUrl(MARKUP_PATH)]) {
      await visit(page, url);
      const tooWide = await page
        .locator("body, header, .scroller:not(.source)")
        .evaluateAll((nodes) => nodes.filter((node) => node.scrollWidth > 360).map((node) => node.className));
      assert.deepEqual(tooWide, [], url);
    }
    await page.getByRole("button", { name: "Files" }).click();
    await page.locator("#files").getByText("include").click();
    await page.locator("#files").getByText("shape.h").click();
    await nameAt(page, 4, "Shape").click();
    await shows(page, "#panel h3 a", ["shape.h", "circle.cpp"]);

    assert.ok((await brightness()) < 50);
    await page.getByLabel("light and dark").click();
    await page.reload();
    await eventually(brightness, 255);
  });

  inPage("opens a long file at any line, and lets all of it be found and copied", async () => {
    await visit(page, "?view=file&project=bulk&file=long.c#15001");
    await shows(page, ".line.marked a", ["value_15001"]);
    assert.ok(await isInSight(page.locator(".line.marked")));
    await page.locator(".source:not([aria-busy])").waitFor();
    assert.ok(await page.evaluate(() => window.find("value_7001 =")));

    await page.locator(".source").evaluate((source) => source.scrollTo(0, source.scrollHeight));
    assert.ok(await isInSight(nameAt(page, LONG_LINES, `value_${LONG_LINES}`)));
    await page.locator(`[data-number="${LONG_LINES - 3}"]`).click();
    await page.locator(`[data-number="${LONG_LINES}"]`).click({ modifiers: ["Shift"] });
    assert.equal(new URL(page.url()).hash, `#${LONG_LINES - 3}-${LONG_LINES}`);
    await page.keyboard.press("Control+a");
    const selected = await page.evaluate(() => getSelection().toString());
    assert.ok(selected.trimEnd() === LONG_TEXT.trimEnd(), "the selection is the file's text");
  });

  inPage("opens OpenGrok's links", async () => {
    await page.goto("source/xref/shapes/src/circle.cpp#3");
    await shows(page, ".line.marked a", ["Circle", "Shape"]);
    await page.goto("source/xref/shapes/include/shape.h#Tile");
    await shows(page, ".line.marked a", ["Tile", "Square"]);
    await page.goto("source/search?full=&refs=countdown&project=shapes");
    await shows(page, ".hit .number", ["3", "9"]);
    await page.goto("source/more/shapes/src/main.cpp?refs=total_area");
    await shows(page, ".hit .number", ["3", "8"]);
  });

  it("describes and tries the API, behind a path prefix too", async () => {
    const proxy = createServer((incoming, reply) => {
      const url = server.url + incoming.url.replace(/^\/tools\/code/, "");
      request(url, (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers))).end();
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    const base = `http://127.0.0.1:${proxy.address().port}/tools/code/`;
    await watching(page, base, async () => {
      await page.goto(`${base}?q=needle`);
      await page.getByRole("button", { name: "More results" }).click();
      await eventually(() => page.locator(".file").count(), 31);

      await page.getByRole("link", { name: "API" }).click();
      const operation = page.locator("#definitions");
      await operation.locator("summary").click();
      await operation.getByLabel("name", { exact: true }).fill("countdown");
      assert.ok(await isInSight(operation.locator(".send code")));
      await operation.getByRole("button", { name: "Send" }).click();
      assert.equal(JSON.parse(await operation.locator("output pre").textContent()).files[0].path, "src/main.cpp");
      await operation.getByText("Example of application/json").click();
      await operation.getByText('"qualified_name": "queue::depth"').waitFor();
      await operation.getByRole("link", { name: "Answer" }).click();
      await page.locator("#Answer").getByText("suggestions?").waitFor();
    }).finally(() => proxy.close());
  });

  // From the first token on, the server asks for one, so this comes last.
  inPage(
    "signs in with a token, and out",
    async () => {
      const token = (await server.refdex("token", "add", "reader", "--project", "shapes")).trim();
      await page.goto("?q=forgotten");
      await page.getByLabel("Token").fill("wrong");
      await page.keyboard.press("Enter");
      await page.getByRole("alert").getByText("token").waitFor();
      await page.getByLabel("Token").fill(token);
      await page.keyboard.press("Enter");
      await shows(page, ".hit mark", ["forgotten"]);
      await shows(page, "#project option", ["shapes"]);
      await page.getByRole("button", { name: "Sign out" }).click();
      await page.getByLabel("Token").waitFor();
    },
    [401],
  );
});
