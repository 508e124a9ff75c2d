// Tests package installation, binary lookup and `AST_FIND_PI_DISABLE`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FILES } from "./fixture.ts";
import { getBinaryPath, PACKAGE_ROOT, Project, type ToolCall } from "./support.ts";

const SEARCH: ToolCall = ["ast_grep_search", { pattern: "console.log($$$)" }];
const GREP: ToolCall = ["bash", { command: "grep -rn loadUser src" }];
const EDIT: ToolCall = ["edit", { path: "notes.txt", edits: [{ oldText: "two", newText: "2" }] }];
const BUILTIN_EDIT_MESSAGE = /^Successfully replaced/;

test("installs the package tarball with npm and pi, and runs its tools", async () => {
  const project = new Project(FILES);
  const runNpm = (...args: string[]) => execFileSync("npm", args, { cwd: project.home, encoding: "utf8" }).trim();
  writeFileSync(join(project.home, "package.json"), "{}");
  runNpm("install", "--offline", "--legacy-peer-deps", `./${runNpm("pack", "--silent", PACKAGE_ROOT)}`);
  await project.runPiCommand(["install", join(project.home, "node_modules/pi-ast-find")]);
  const { results } = await project.runPi([SEARCH, EDIT], { args: [] });
  assert.match(results[0]?.text ?? "", /^4 matches • 3 files/);
  assert.doesNotMatch(results[1]?.text ?? "", BUILTIN_EDIT_MESSAGE);
  assert.equal(project.readFile("notes.txt"), "one\n2\nthree\n");
});

for (const directory of ["on-path", ".cargo/bin", "brew/bin"]) {
  test(`locates the binary in ${directory}`, async () => {
    const project = new Project(FILES);
    mkdirSync(join(project.home, directory), { recursive: true });
    symlinkSync(getBinaryPath(), join(project.home, directory, "ast-find"));
    const [PATH, HOMEBREW_PREFIX] = [join(project.home, "on-path"), join(project.home, "brew")];
    const { results } = await project.runPi([SEARCH], { env: { AST_FIND_BIN: undefined, PATH, HOMEBREW_PREFIX } });
    assert.match(results[0]?.text ?? "", /^4 matches/);
  });
}

test("warns once about a missing binary and keeps the built-in tools", async () => {
  const { results, stderr } = await new Project(FILES).runPi([SEARCH, GREP, EDIT], { env: { AST_FIND_BIN: "absent" } });
  assert.equal(stderr.match(/cargo install/g)?.length, 1);
  assert.match(results[0]?.text ?? "", /was not found.*cargo install/);
  assert.deepEqual(
    results.map(({ isError }) => isError),
    [true, false, false],
  );
});

const FEATURES = ["search", "context", "edit", "tool-search"];
for (const feature of FEATURES) {
  test(`disables only the feature in AST_FIND_PI_DISABLE=${feature}`, async () => {
    const env = { AST_FIND_PI_DISABLE: feature, PI_ANTHROPIC_TOOL_SEARCH: "bm25" };
    const { results, requests } = await new Project(FILES).runPi([GREP, EDIT], { env });
    const hasToolWithPrefix = (prefix: string) => requests[0]?.tools.some(({ name }) => name.startsWith(prefix));
    const [grepOutput = "", editOutput = ""] = results.map(({ text }) => text);
    assert.deepEqual(
      [
        hasToolWithPrefix("ast_"),
        grepOutput.includes("AST context"),
        !BUILTIN_EDIT_MESSAGE.test(editOutput),
        hasToolWithPrefix("tool_search"),
      ],
      FEATURES.map((other) => other !== feature),
    );
  });
}

test("serves requests from pi's built-in MCP client", async () => {
  const project = new Project(FILES);
  const mcpServers = { "ast-find": { command: getBinaryPath(), args: ["mcp"], exposure: "direct" } };
  project.writeFile("../.pi/agent/mcp.json", JSON.stringify({ mcpServers }));
  const { results } = await project.runPi([["mcp__ast_find__search", SEARCH[1]]], { args: [] });
  assert.match(results[0]?.text ?? "", /^4 matches • 3 files/);
});
