import assert from "node:assert/strict";
import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FILES, formatPatchBlock } from "./fixture.ts";
import { Project, type ToolCall } from "./support.ts";

function createEditCall(oldText: string, newText: string, path = "notes.txt"): ToolCall {
  return ["edit", { path, edits: [{ oldText, newText }] }];
}

test("returns the same result details as the built-in edit tool", async () => {
  const [builtinRun, extensionRun] = await Promise.all([
    new Project(FILES).runPi([createEditCall("two", "2")], { args: [] }),
    new Project(FILES).runPi([createEditCall("two", "2")]),
  ]);
  assert.equal(extensionRun.results[0]?.details?.firstChangedLine, 2);
  assert.deepEqual(extensionRun.results[0]?.details, builtinRun.results[0]?.details);
});

test("accepts patches and the built-in edit tool's argument formats", async () => {
  const project = new Project(FILES);
  const { results } = await project.runPi([
    [
      "edit",
      { patch: formatPatchBlock("notes.txt", "one", "1") + formatPatchBlock("tool.ts", "console.log(1);", "go();") },
    ],
    ["edit", { path: "notes.txt", oldText: "two", newText: "2" }],
    ["edit", { path: "notes.txt", edits: JSON.stringify([{ oldText: "three", newText: "3" }]) }],
    ["edit", { path: "~/project/tool.ts", edits: { oldText: "go", newText: "stop" } }],
    ["edit", { patch: formatPatchBlock("notes.txt", "1", "lost") + formatPatchBlock("tool.ts", "absent();", "x();") }],
  ]);
  assert.deepEqual(
    results.map(({ isError }) => isError),
    [false, false, false, false, true],
  );
  assert.match(results[0]?.details?.patch ?? "", /^\+1$.*^\+go\(\);$/ms);
  assert.deepEqual([project.readFile("notes.txt"), project.readFile("tool.ts")], ["1\n2\n3\n", "stop();\n"]);
});

test("allows `path` outside the project root but rejects patch paths outside it", async () => {
  const project = new Project({ "../outside.txt": "a\n" });
  const { results } = await project.runPi([
    createEditCall("a", "b", "../outside.txt"),
    ["edit", { patch: "../made.txt\n<<<<<<< SEARCH\n=======\nc\n>>>>>>> REPLACE\n" }],
  ]);
  assert.match(results[1]?.text ?? "", /outside the root/);
  assert.deepEqual([project.readFile("../outside.txt"), existsSync(join(project.home, "made.txt"))], ["b\n", false]);
});

test("rejects an edit as stale only after an external content change", async () => {
  const project = new Project(FILES);
  const readCall: ToolCall = ["read", { path: "./notes.txt" }];
  const { results } = await project.runPi([
    readCall,
    () => utimesSync(join(project.root, "notes.txt"), 2e9, 2e9),
    createEditCall("one", "1"),
    ["write", { path: "notes.txt", content: "a\nb\n" }],
    createEditCall("a", "A"),
    () => project.writeFile("notes.txt", "A\nb\ntheirs\n"),
    createEditCall("b", "B"),
    ["edit", { patch: formatPatchBlock("notes.txt", "b", "B") }],
    readCall,
    createEditCall("b", "B"),
  ]);
  assert.deepEqual(
    results.map(({ isError }) => isError),
    [false, false, false, false, true, true, false, false],
  );
  assert.match(results[4]?.text ?? "", /has changed since/);
  assert.equal(project.readFile("notes.txt"), "A\nB\ntheirs\n");
});

test("applies parallel edits from one turn in call order", async () => {
  const project = new Project(FILES);
  const createPatchCall = (firstBlock: string, secondBlock: string): ToolCall => [
    "edit",
    { patch: firstBlock + secondBlock },
  ];
  const parallel: ToolCall[] = [
    ["write", { path: "notes.txt", content: "a\nb\nc\n" }],
    ["read", { path: "notes.txt" }],
    createEditCall("a", "x"),
    createEditCall("x", "A"),
    createPatchCall(formatPatchBlock("notes.txt", "b", "B"), formatPatchBlock("tool.ts", "console.log(1);", "f();")),
    createPatchCall(formatPatchBlock("tool.ts", "f();", "g();"), formatPatchBlock("notes.txt", "c", "C")),
  ];
  const { results } = await project.runPi([["read", { path: "notes.txt" }], { parallel }]);
  assert.deepEqual(
    results.filter(({ isError }) => isError),
    [],
  );
  assert.deepEqual([project.readFile("notes.txt"), project.readFile("tool.ts")], ["A\nB\nC\n", "g();\n"]);
});

test("finds a file name in NFD or with a curly apostrophe, as the built-in edit tool does", async () => {
  const [typedName, storedName] = ["l'\u00e9t\u00e9.txt", "l\u2019e\u0301te\u0301.txt"];
  const project = new Project({ [storedName]: "a\n" });
  await project.runPi([createEditCall("a", "b", typedName)], { args: [] });
  const { results } = await project.runPi([
    ["read", { path: typedName }],
    () => project.writeFile(storedName, "b\nc\n"),
    createEditCall("b", "B", typedName),
    ["read", { path: typedName }],
    createEditCall("c", "C", typedName),
  ]);
  assert.match(results[1]?.text ?? "", /has changed since/);
  assert.equal(project.readFile(storedName), "b\nC\n");
});
