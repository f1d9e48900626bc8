// Other people's code against a real `refdex up`: the MCP SDK's clients of both generations, and a CommonMark parser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import MarkdownIt from "markdown-it";

import { startServer, writeTree } from "../support/server.js";

const HOSTILE = "``` @everyone <!channel> <@123> [x](http://example.org) <http://example.org|x> <img src=x> \x1b[2J";
const FILES = {
  "shape.h": `/// Anything with an area.
struct Shape {
  virtual int area() const = 0;
  int sides;
};
`,
  "square.cpp": `#include "shape.h"
struct Square : Shape {
  int area() const override { return sides * sides; }
};
int measure(const Shape &shape)
{
  return shape.area();
}
void report(Square &square) { square.sides = 4; measure(square); }
`,
  "long.txt": Array.from({ length: 3000 }, (_, i) => `row ${i + 1} of a long file\n`).join(""),
  "bait`](x) @here www.example.org\n# `.txt": `bait ${HOSTILE}\n\`\`\`\n~~~ bait \`\`\`\`\n`,
};

describe("clients", () => {
  let server, url;

  before(async () => {
    server = await startServer();
    url = server.url;
    await writeTree(join(server.directory, "shapes"), FILES);
    await server.refdex("index", join(server.directory, "shapes"));
  });

  after(() => server.stop());

  const identity = { name: "test", version: "1" };
  const generations = {
    "the handshake": () => [new OldClient(identity), new OldTransport(new URL("/mcp", url))],
    "2026-07-28": () => [
      new Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
      new StreamableHTTPClientTransport(new URL("/mcp", url)),
    ],
  };

  const calls = [
    ["find_definition", { name: "measure" }, /^1 line in 1 file\nsquare.cpp\n5: int measure.*\n6 {2}\{\n7 {4}return/],
    ["find_definition", { at: "square.cpp:7:17", body: false, kind: null, path: "" }, /No match\n- Shape::area method/],
    ["find_definition", { name: "mesure" }, /^No match\nNear names: measure/],
    ["find_references", { name: "Shape::sides", role: ["write"] }, /^1 line in 1 file\n.*\n9: .* in report\(\)\n$/],
    ["find_related", { relation: "callers", name: "Square::area", depth: 2 }, /measure → Square::area \(virtual\)/],
    ["find_related", { relation: "derived", name: "Shape" }, /2: struct Square : Shape/],
    ["find_symbols", { query: "meas" }, /- measure function, square.cpp:5: int measure\(const Shape &/],
    ["describe_symbol", { name: "Shape" }, /doc: Anything with an area.\n {2}derived: Square/],
    [
      "search_code",
      { query: "row", lines: "2" },
      /2: row 2 of a long file\n… 2998 more lines\n\nShowing 2 of 3000.* Raise lines/,
    ],
    ["search_code", { query: "row", lines: 3000 }, /Showing \d{3} of 3000 lines\. Narrow it, or read the file/],
    [
      "read_file",
      { file: "long.txt", first_line: 11 },
      /lines: 3000\n11 row 11 [^]*\n260 row.*\nGo on with first_line=261/,
    ],
    ["outline_file", { file: "square.cpp" }, /\n2-4 struct Square\n {2}3 method area\n5-8 function measure/],
    ["list_files", {}, /\nshape.h lines: 5\n/],
    ["list_projects", undefined, /^1 project\nshapes\n {2}default version current, files: 4/],
  ];
  const mistakes = [
    ["read_file", { file: "../secret" }, /there is no file/],
    ["find_references", { symbol: "x" }, /unknown argument 'symbol': find_references takes name, at/],
    ["find_references", {}, /needs either name or at/],
    ["find_related", { relation: "raw", name: "x" }, /relation must be one of callers/],
    ["search_code", { query: "x", context: { a: 1 } }, /context must be of the type integer/],
  ];

  for (const [generation, make] of Object.entries(generations))
    it(`lists and calls every tool, by ${generation}`, async () => {
      const [client, transport] = make();
      await client.connect(transport);
      try {
        const { tools } = await client.listTools();
        assert.deepEqual(new Set(tools.map((tool) => tool.name)), new Set(calls.map(([name]) => name)));
        assert.ok(tools.every((tool) => tool.description && tool.annotations.readOnlyHint));
        for (const call of [...calls, ...mistakes]) {
          const [name, parameters, expected] = call;
          const result = await client.callTool({ name, arguments: parameters });
          assert.match(result.content[0].text, expected);
          assert.ok(result.content[0].text.length <= 12000);
          assert.equal(result.isError, mistakes.includes(call));
        }
      } finally {
        await client.close();
      }
    });

  it("keeps source text and paths inert in markdown", async () => {
    const text = await (await fetch(`${url}/api/v1/search?text=bait&context=1&format=markdown`)).text();
    const blocks = new MarkdownIt({ html: true, linkify: true }).parse(text, {});
    const tokens = blocks.flatMap((block) => block.children ?? [block]);
    const ours = /^(paragraph|strong|link)_(open|close)$|^(text|softbreak|code_inline|fence)$/;
    for (const token of tokens) assert.match(token.type, ours);

    const links = tokens.filter((token) => token.type === "link_open").map((token) => new URL(token.attrGet("href")));
    assert.deepEqual(
      links.map((link) => [link.origin, link.searchParams.get("file")]),
      [
        [url, Object.keys(FILES)[3]],
        [url, null],
      ],
    );
    const fences = tokens.filter((token) => token.type === "fence");
    assert.equal(fences.length, 1);
    assert.equal(
      fences[0].content.replaceAll("\u200b", ""),
      `1: bait ${HOSTILE.replace("\x1b", "␛")}\n2  \`\`\`\n3: ~~~ bait \`\`\`\`\n`,
    );
    assert.equal(text.match(/```/g).length, 2);
    assert.doesNotMatch(text, /@\w|<!|<http/);
  });
});
