// The specification as the server gives it: it makes a typed client that compiles and works.

import assert from "node:assert/strict";
import { copyFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

import { startDemo } from "./demo.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

describe("the specification", () => {
  let demo;
  before(async () => (demo = await startDemo()));
  after(() => demo?.stop());

  const typesOf = async (name) =>
    astToString(await openapiTS(await (await fetch(`${demo.url}/api/v1/${name}`)).text()));

  test("makes a client that compiles and works", async () => {
    const path = (name) => join(demo.directory, name);
    await writeFile(path("refdex.ts"), await typesOf("openapi.yaml"));
    await writeFile(path("package.json"), '{"type": "module"}');
    await symlink(here("../../node_modules"), path("node_modules"));
    await copyFile(here("client.ts"), path("client.ts"));
    const program = ts.createProgram([path("client.ts")], {
      strict: true,
      skipLibCheck: true,
      types: [],
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.NodeNext,
    });
    const mistakes = ts
      .getPreEmitDiagnostics(program)
      .map((one) => ts.flattenDiagnosticMessageText(one.messageText, "\n"));
    assert.deepEqual(mistakes, []);
    program.emit();

    const { survey } = await import(pathToFileURL(path("client.js")));
    assert.deepEqual(await survey(demo.url), {
      writes: [5, 1],
      edges: 1,
      changes: ["changed push"],
      subjects: ["Push several at once", "Add a queue"],
      raw: "void push(struct queue *q);",
      touched: 1,
      problems: ["there is no file 'missing.c'", 400],
    });
  });

  test("is the same as JSON", async () => {
    assert.equal(await typesOf("openapi.json"), await typesOf("openapi.yaml"));
  });
});
