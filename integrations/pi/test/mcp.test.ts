// Tests the MCP server with the official client. tests/mcp.rs contains the detailed protocol tests.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FILES, formatPatchBlock } from "./fixture.ts";
import { Project } from "./support.ts";

for (const mode of ["legacy", "auto"] as const) {
  test(`serves every tool with ${mode} version negotiation`, async (t) => {
    const project = new Project(FILES);
    const { client, callTool } = await project.connectMcp([], { versionNegotiation: { mode } });
    t.after(() => client.close());
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name, annotations }) => `${name} ${annotations?.readOnlyHint}`),
      ["search true", "outline true", "context true", "deps true", "rewrite false", "rename false", "edit false"],
    );

    assert.match(
      (await callTool("search", { query: 'call(target="axios.get")' })).text,
      /^1 match • 1 file\nsrc\/api.js\n5: /,
    );
    assert.match((await callTool("outline", { paths: ["src/page.js"] })).text, /3-7 .*function render\(id\)/);
    assert.match((await callTool("context", { hits: "src/api.js:3" })).text, /← render \(src\/page.js:6\)/);
    const rewriteArgs = { pattern: "console.log($$$A)", to: "log($$$A)" };
    assert.match((await callTool("rewrite", rewriteArgs)).text, /^\+log\(1\);$/m);
    assert.equal(project.readFile("tool.ts"), FILES["tool.ts"]);
    await callTool("rewrite", { ...rewriteArgs, write: true });
    await callTool("edit", { patch: formatPatchBlock("tool.ts", "log(1);", "log(2);") });
    assert.equal(project.readFile("tool.ts"), "log(2);\n");

    project.writeFile("tool.ts", "log(2);\nmore();\n");
    const staleResult = await callTool("edit", { path: "tool.ts", edits: [{ oldText: "log(2)", newText: "log(3)" }] });
    assert.deepEqual([staleResult.isError, project.readFile("tool.ts")], [true, "log(2);\nmore();\n"]);
  });
}

test("keeps serving after invalid and cancelled requests", async (t) => {
  const project = new Project({ ...FILES, "big/a.js": "f(1, [2, 3]);\n".repeat(300_000) });
  const { client, callTool } = await project.connectMcp(["--read-only"]);
  t.after(() => client.close());
  assert.match((await callTool("search", { query: "call(calee=/x/)" })).text, /hint: .*callee/);
  await assert.rejects(callTool("edit", { patch: "" }), /no tool `edit`/);
  const controller = new AbortController();
  const slowRequest = callTool("search", { query: "node(kind=/./)" }, controller.signal);
  await client.ping();
  controller.abort();
  await assert.rejects(slowRequest);
  assert.match(
    (await callTool("search", { pattern: "console.log($$$)", paths: ["src"] })).text,
    /^3 matches • 2 files/,
  );
});
