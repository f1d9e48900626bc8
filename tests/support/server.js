// A real `refdex up`, with a state of its own, for the tests that are written in JavaScript.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const run = promisify(execFile);

const REFDEX = process.env.REFDEX ?? fileURLToPath(new URL("../../build/refdex", import.meta.url));

/** Writes `files`, which maps paths to contents, under `root`. */
export async function writeTree(root, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), content);
  }
}

/** Gives its `url`, a `directory` for trees, `refdex(...words)` for commands on its state, and `stop()`. */
export async function startServer(...options) {
  const directory = await mkdtemp(join(tmpdir(), "refdex-test-"));
  // Under root, PostgreSQL and nginx run as other users.
  await chmod(directory, 0o755);
  const env = { ...process.env, REFDEX_STATE: join(directory, "state"), REFDEX_DB: undefined };
  const up = spawn(REFDEX, ["up", "--listen", "127.0.0.1:0", ...options], { env });
  const exit = once(up, "exit");

  let output = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [up.stdout, up.stderr])
      stream.on("data", (text) => {
        const announced = /Serving on (\S+) /.exec((output += text));
        if (announced) resolve(announced[1]);
      });
    exit.then(() => reject(new Error(`refdex up ended: ${output}`)), reject);
  });
  return {
    url,
    directory,
    refdex: async (...words) => (await run(REFDEX, words, { env })).stdout,
    async stop() {
      up.kill();
      await exit;
      await rm(directory, { recursive: true, force: true });
    },
  };
}
