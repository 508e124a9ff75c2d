import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { formatPatchBlock } from "./fixture.ts";
import { PACKAGE_ROOT, Project, type ToolCall } from "./support.ts";

const EXAMPLES = join(PACKAGE_ROOT, "node_modules/@earendil-works/pi-coding-agent/examples/extensions");
const PROTECTED_PATHS_ARGS = ["-e", PACKAGE_ROOT, "-e", join(EXAMPLES, "protected-paths.ts")];
const ORIGINAL = "f(1);\n";
const FILES = { "a.js": ORIGINAL, "b.js": ORIGINAL, ".env.js": ORIGINAL, "../outside.js": ORIGINAL };

function createReplaceCall(args: object = {}): ToolCall {
  return ["ast_grep_replace", { pattern: "f($A)", rewrite: "g($A)", dryRun: false, ...args }];
}

function listChangedFiles(project: Project): string[] {
  return Object.keys(FILES).filter((name) => project.readFile(name) !== ORIGINAL);
}

test("writes nothing in plan mode", async () => {
  const project = new Project(FILES);
  const { results } = await project.runPi(
    [
      createReplaceCall(),
      createReplaceCall({ dryRun: true, write: true }),
      ["edit", { patch: formatPatchBlock("a.js", "f(1);", "g(1);") }],
    ],
    { args: ["-e", PACKAGE_ROOT, "-e", join(EXAMPLES, "plan-mode/index.ts"), "--plan"] },
  );
  assert.match(results[0]?.text ?? "", /`edit` tool is disabled/);
  assert.match(results[1]?.text ?? "", /nothing was written/);
  assert.deepEqual(listChangedFiles(project), []);
});

test("rejects ast_grep_replace outside the working directory", async () => {
  const project = new Project(FILES);
  symlinkSync("../outside.js", join(project.root, "link.js"));
  const pathLists = [["a.js", "../outside.js"], ["link.js"], ["~/outside.js"]];
  const { results } = await project.runPi(pathLists.map((paths) => createReplaceCall({ paths })));
  assert.equal(results.filter(({ text }) => text.includes("outside the working directory")).length, 3);
  assert.deepEqual(listChangedFiles(project), []);
});

test("shows every file of an edit to an extension that protects paths", async () => {
  const project = new Project(FILES);
  const formatBlock = (path: string) => formatPatchBlock(path, "f(1);", "g(1);");
  const edit = { oldText: "f(1)", newText: "g(1)" };
  const blockedCalls = [
    { path: "a.js", patch: formatBlock("a.js") + formatBlock(".env.js") },
    { patch: formatBlock(".env.js") },
    { path: "a.js", edits: [{ ...edit, path: ".env.js" }] },
    { path: "a.js", edits: [{ ...edit, file_path: ".env.js" }] },
  ].map((args): ToolCall => ["edit", args]);
  const { results } = await project.runPi(
    [...blockedCalls, ["edit", { patch: formatBlock("a.js") + formatBlock("b.js") }]],
    { args: PROTECTED_PATHS_ARGS },
  );
  assert.equal(results.filter(({ text }) => text.includes('".env.js" is protected')).length, blockedCalls.length);
  assert.deepEqual(listChangedFiles(project), ["a.js", "b.js"]);
});

for (const disabledFeatures of ["", "edit"]) {
  test(`applies protected paths to ast_grep_replace with AST_FIND_PI_DISABLE=${disabledFeatures}`, async () => {
    const project = new Project(FILES);
    const { results } = await project.runPi(
      [createReplaceCall({ paths: ["a.js", ".env.js"] }), createReplaceCall({ paths: ["b.js"] })],
      { args: PROTECTED_PATHS_ARGS, env: { AST_FIND_PI_DISABLE: disabledFeatures } },
    );
    assert.match(results[0]?.text ?? "", /".env.js" is protected/);
    assert.deepEqual(listChangedFiles(project), ["b.js"]);
  });
}
