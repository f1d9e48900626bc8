// The project that the recipes and the typed client ask about: a git repository with the branches main and topic.

import { join } from "node:path";

import { run, startServer, writeTree } from "../support/server.js";

const main = {
  "queue.h": `struct queue { int depth; long limit; };
void push(struct queue *q);
int depth_of(struct queue *q);
`,
  "queue.c": `#include "queue.h"

void push(struct queue *q)
{
    q->depth++;
}
int depth_of(struct queue *q) { return q->depth; }
void never_used(void) {}
`,
  "main.c": `#include "queue.h"
int main(void)
{
    struct queue q = {0};
    push(&q);
    return depth_of(&q);
}
`,
};

const topic = Object.fromEntries(
  Object.entries(main).map(([path, text]) => [
    path,
    text
      .replace("push(struct queue *q", "$&, int count")
      .replace("depth++", "depth += count")
      .replace("push(&q", "$&, 2")
      .replace("depth_of(&q)", "0"),
  ]),
);

/** A server, with the `tree` that it has indexed. */
export async function startDemo(...options) {
  const server = await startServer(...options);
  const tree = join(server.directory, "demo");
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...words) =>
    run("git", ["-c", "user.name=Tester", "-c", "user.email=t@example.org", ...words], { cwd: tree, env });
  try {
    await writeTree(tree, main);
    await git("init", "--initial-branch=main");
    await git("add", ".");
    await git("commit", "--message=Add a queue");
    await run("touch", ["--date=2020-01-01", ...Object.keys(main)], { cwd: tree });
    await server.refdex("index", tree, "--version", "main", "--default");
    await git("checkout", "-b", "topic");
    await writeTree(tree, topic);
    await git("commit", "--all", "--message=Push several at once");
    await server.refdex("index", tree, "--version", "topic");
  } catch (failure) {
    await server.stop();
    throw failure;
  }
  return { ...server, tree };
}
