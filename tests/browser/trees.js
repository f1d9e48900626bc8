// What the browser tests index: a C++ project with git history and two versions, and a project of plain bulk.

import { join } from "node:path";
import { run, writeTree } from "../support/server.js";

export const MARKUP = '<img src=x onerror="alert(1)">';
export const MARKUP_PATH = `<b>dir&amp;/${MARKUP} #1%+.cpp`;
export const LONG_LINES = 20000;

const SHAPES = {
  "compile_flags.txt": "-xc++\n-Iinclude\n",
  "include/shape.h": `#pragma once
/// Anything that covers an area, however it
/// is drawn.
struct Shape {
    virtual double area() const = 0;
};

struct Square : Shape {
    double side = 1;
    double area() const override { return side * side; }
};

struct Tile : Square {};

double total_area(const Shape &first, const Shape &second);
const char *platform();
`,
  "src/circle.cpp": `#include "shape.h"

struct Circle : Shape {
    double area() const override { return 3.14; }
};

double total_area(const Shape &first, const Shape &second)
{
    return first.area() + second.area();
}

static int forgotten() { return 0; }

#ifdef NEVER
int skipped = total_area(0, 0);
#endif
`,
  "src/main.cpp": `#include "shape.h"

int countdown(int steps) { return steps ? countdown(steps - 1) : total_area(Tile(), Square()); }

int main()
{
    Square square;
    /* 😀😀 */ square.side = total_area(square, square);
    return countdown(*platform());
}
`,
  "src/linux.cpp": 'const char *platform() { return "linux"; }\n',
  "src/windows.cpp": '\ufeffconst char *platform()\r\n{\r\n    return "windows";\r\n}\r\n',
  "logo.bin": Buffer.from([0, 1, 2, 0]),
  [MARKUP_PATH]: `/// ${MARKUP}\nconst char *markup = "</div><script>alert(2)</script>";\n`,
};

const lines = (count, lineOf) => Array.from({ length: count }, (_, index) => `${lineOf(index + 1)}\n`).join("");

export const LONG_TEXT = lines(LONG_LINES, (line) => (line % 4 === 3 ? "" : `int value_${line} =\t${line};`));

const BULK = {
  "long.c": LONG_TEXT,
  "many.txt": lines(14, (line) => `needle ${line}`),
  ...Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`notes/${index}.txt`, "one needle\n"])),
};

export async function indexTrees(server) {
  const [shapes, bulk] = ["shapes", "bulk"].map((name) => join(server.directory, name));
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...words) =>
    run("git", ["-c", "user.name=test", "-c", "user.email=test@example.org", ...words], { cwd: shapes, env });
  async function commit(files, message) {
    await writeTree(shapes, files);
    await git("init", "--quiet");
    await git("add", "--all");
    await git("commit", "--message", message);
  }

  await commit(SHAPES, "Add the shapes");
  await server.refdex("index", shapes, "--version", "old");
  const circle = `${SHAPES["src/circle.cpp"].replace("3.14", "3.1416")}\nint newcomer;\n`;
  await commit({ "src/circle.cpp": circle }, `Be exact ${MARKUP}\n\nThe body has <script>alert(3)</script> too.`);
  await server.refdex("index", shapes);
  await writeTree(bulk, BULK);
  await server.refdex("index", bulk);
}
