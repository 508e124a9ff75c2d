import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE_ROOT, Project, type ToolCall } from "./support.ts";

const MODES: [string | undefined, string[]][] = [
  [undefined, []],
  ["off", []],
  ["regex", ["regex"]],
  [" BM25 ", ["bm25"]],
  ["both", ["regex", "bm25"]],
  ["fuzzy", []],
];

for (const [mode, kinds] of MODES) {
  test(`adds [${kinds}] to the tools and system prompt for PI_ANTHROPIC_TOOL_SEARCH=${mode}`, async () => {
    const env = { PI_ANTHROPIC_TOOL_SEARCH: mode };
    const { requests, stderr } = await new Project({}).runPi([["bash", { command: "true" }]], { env });
    const names = kinds.map((kind) => `tool_search_tool_${kind}`);
    assert.equal(requests.length, 2);
    for (const { tools, system } of requests) {
      assert.deepEqual(
        tools.filter(({ name }) => name.startsWith("tool_search")),
        names.map((name) => ({ type: `${name}_20251119`, name })),
      );
      assert.deepEqual(JSON.stringify(system).match(/tool_search_tool_\w+/g) ?? [], names);
    }
    assert.equal(stderr.match(/PI_ANTHROPIC_TOOL_SEARCH/g)?.length, mode === "fuzzy" ? 1 : undefined);
  });
}

test("replaces a client-side tool that has the same name", async () => {
  const project = new Project({
    "other.ts": `export default (pi) => pi.registerTool({ name: "tool_search_tool_regex", label: "x", description: "x",
      parameters: { type: "object", properties: {} }, execute: async () => ({ content: [] }) });`,
  });
  const args = ["-e", join(project.root, "other.ts"), "-e", PACKAGE_ROOT];
  const { requests } = await project.runPi([], { args, env: { PI_ANTHROPIC_TOOL_SEARCH: "regex" } });
  assert.deepEqual(
    requests[0]?.tools.filter(({ name }) => name.startsWith("tool_search")).map(({ type }) => type),
    ["tool_search_tool_regex_20251119"],
  );
});

test("lets the model load a deferred tool, which pi leaves out of the request", async () => {
  const project = new Project({
    "other.ts": `export default (pi) => pi.registerTool({ name: "forecast", label: "x", description: "Weather forecast",
      exposure: "deferred", parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "sunny" }] }) });`,
  });
  const args = ["-e", join(project.root, "other.ts"), "-e", PACKAGE_ROOT];
  const script: ToolCall[] = [
    ["tool_search", { query: "weather" }],
    ["forecast", {}],
  ];
  const { requests, results } = await project.runPi(script, { args, env: { PI_ANTHROPIC_TOOL_SEARCH: "bm25" } });
  const names = requests[0]?.tools.map(({ name }) => name) ?? [];
  assert.deepEqual([names.includes("tool_search"), names.includes("forecast")], [true, false]);
  assert.match(JSON.stringify(requests[0]?.system), /call tool_search to load/);
  assert.equal(results[1]?.text, "sunny");
});
