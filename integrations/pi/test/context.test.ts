import assert from "node:assert/strict";
import { chmodSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FILES } from "./fixture.ts";
import { getBinaryPath, PACKAGE_ROOT, Project, type ToolCall } from "./support.ts";

const GREP_OUTPUT = "src/api.js:3:export function loadUser(id) {\n";
const SEARCH: ToolCall = ["bash", { command: "grep -rn 'function loadUser' src" }];

test("appends one context block to search output and leaves other output unmodified", async () => {
  const project = new Project(FILES);
  const script: ToolCall[] = [
    ["grep", { pattern: "function loadUser", path: "src" }],
    ["grep", { pattern: "function loadUser", path: "src/api.js", context: 1 }],
    SEARCH,
    ["bash", { command: "cd src && rg -n 'function loadUser' api.js | head" }],
    ["bash", { command: "node -e 'console.log(`src/api.js:3:x`)' | grep api" }],
    ["bash", { command: "grep api <<EOF\nsrc/api.js:3:x\nEOF" }],
    ["bash", { command: "grep -n two notes.txt" }],
    ["bash", { command: "grep -rn nothing src" }],
  ];
  const args = ["-e", PACKAGE_ROOT, "--tools", "+grep"];
  const [baseline, { results }] = await Promise.all([
    project.runPi(script, { args: args.slice(2) }),
    new Project(FILES).runPi(script, { args }),
  ]);
  assert.equal(results.length, script.length);
  results.forEach(({ text }, index) => {
    const [original, ...blocks] = text.split("\n\n── AST context");
    assert.equal(original, baseline.results[index]?.text);
    assert.equal(blocks.length, index < 4 ? 1 : 0, text);
    for (const block of blocks) assert.match(block, /▶ src\/api.js:3-6 \[fn loadUser].*← render \(src\/page.js:6\)/s);
  });
});

test("preserves the tool result when the binary fails", async () => {
  const project = new Project(FILES);
  const link = join(project.home, "ast-find");
  symlinkSync(getBinaryPath(), link);
  const corruptBinary = () => {
    rmSync(link);
    writeFileSync(link, "#!/bin/sh\necho broken\n");
    chmodSync(link, 0o755);
  };
  const { results } = await project.runPi([corruptBinary, SEARCH, () => rmSync(link), SEARCH], {
    env: { AST_FIND_BIN: link },
  });
  assert.deepEqual(
    results.map(({ text, isError }) => [text, isError]),
    [
      [GREP_OUTPUT, false],
      [GREP_OUTPUT, false],
    ],
  );
});
