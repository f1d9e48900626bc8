// Runs each recipe of docs/recipes.md, and compares what it prints with the block that follows it.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { run } from "../support/server.js";
import { startDemo } from "./demo.js";

const page = await readFile(new URL("../../docs/recipes.md", import.meta.url), "utf8");
const blocks = [...page.matchAll(/^```(\w+)\n(.*?)^```$/gms)];

async function outputOf(demo, program, words) {
  const env = { PATH: process.env.PATH, HOME: demo.directory, API: `${demo.url}/api/v1` };
  const { stdout, stderr, code } = await run(program, words, { cwd: demo.tree, env }).catch((failure) => failure);
  return stdout + stderr + (code ? `(exit status ${code})\n` : "");
}

const runners = {
  sh: (demo, script) => outputOf(demo, "bash", ["-c", script]),
  async vim(demo, script) {
    const [settings, list] = [join(demo.directory, "vimrc"), join(demo.directory, "list")];
    await writeFile(settings, `let g:refdex_project = 'demo'\n${script}`);
    const save = `call writefile(split(execute('clist'), "\\n"), '${list}')`;
    const words = ["-N", "-es", "-i", "NONE", "-u", settings, "-c", "Refs push", "-c", save, "-c", "qall!"];
    return (await outputOf(demo, "vim", words)) + (await readFile(list, "utf8"));
  },
};

describe("the recipes", () => {
  let demo;
  before(async () => (demo = await startDemo()));
  after(() => demo?.stop());

  test("come in pairs of a script and its output", () => {
    assert.match(blocks.map(([, language]) => `${language} `).join(""), /^((sh|vim) text )+$/);
  });

  for (let i = 0; i + 1 < blocks.length; i += 2) {
    const [, language, script] = blocks[i];
    test(`at line ${page.slice(0, blocks[i].index).split("\n").length}`, async () => {
      assert.equal(await runners[language](demo, script), blocks[i + 1][2]);
    });
  }

  // From the first token on, the server asks for one, so this comes last.
  test("work with a token", async () => {
    const token = (await demo.refdex("token", "add", "script")).trim();
    const setUp = /^ {4}(.*netrc.*)$/m.exec(page)[1].replace("localhost", new URL(demo.url).hostname);
    assert.match(await runners.sh(demo, blocks[0][2]), /401/);
    assert.equal(await runners.sh(demo, `TOKEN=${token}; ${setUp}; ${blocks[0][2]}`), blocks[1][2]);
  });
});
