// A client whose types come from `npx openapi-typescript openapi.yaml -o refdex.ts`.

import createClient from "openapi-fetch";

import type { paths } from "./refdex.js";

export async function survey(server: string) {
  // Naming the media type leaves the text formats out of the types of answers.
  const client = createClient<paths, "application/json" | "application/problem+json">({ baseUrl: `${server}/api/v1` });

  const { data: writes } = await client.GET("/references", {
    params: { query: { name: "queue::depth", role: ["write", "definition"], project: ["demo"], limit: "all" } },
  });
  const { data: callers } = await client.GET("/callers", { params: { query: { name: "push", depth: 2 } } });
  const { data: changes } = await client.GET("/changes", { params: { query: { old: "main", new: "topic" } } });
  const { data: history } = await client.GET("/history", { params: { query: { file: "queue.c", version: "topic" } } });
  const { data: raw } = await client.GET("/raw", {
    params: { query: { file: "queue.h", version: "topic", revision: "HEAD^" } },
    parseAs: "text",
  });
  const { data: impact } = await client.POST("/impact", {
    body: "--- a/queue.c\n+++ b/queue.c\n@@ -5 +5 @@\n-    q->depth++;\n+    q->depth--;\n",
    bodySerializer: (diff) => diff,
    headers: { "Content-Type": "text/x-diff" },
  });
  const { error } = await client.GET("/file", { params: { query: { file: "missing.c" } } });
  // @ts-expect-error The types know that there is no such kind.
  const { error: refusal } = await client.GET("/symbols", { params: { query: { q: "push", kind: ["verb"] } } });

  return {
    writes: writes?.files.flatMap((file) => file.functions.flatMap((group) => group.lines.map((line) => line.line))),
    edges: callers?.edges.length,
    changes: changes?.symbols.map((symbol) => `${symbol.change} ${symbol.name}`),
    subjects: history?.commits.map((commit) => commit.subject),
    raw: raw?.split("\n")[1],
    touched: impact?.touched?.length,
    problems: [error?.detail, refusal?.status],
  };
}
