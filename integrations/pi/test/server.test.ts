// Tests the lifetime of the server process, and the tools that are derived from its tool list.

import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Server } from "../src/server.ts";
import { FILES } from "./fixture.ts";
import { getBinaryPath, Project, type ToolCall } from "./support.ts";

const SEARCH: ToolCall = ["ast_grep_search", { pattern: "console.log($$$)" }];

test("keeps one server, and restarts it after a crash without losing file hashes", async () => {
  const project = new Project(FILES);
  const wrapperPath = join(project.home, "wrapper");
  project.writeFile("../wrapper", `#!/bin/sh\necho $$ >> "$HOME/pids"\nexec "${getBinaryPath()}" "$@"\n`);
  chmodSync(wrapperPath, 0o755);
  const listPids = () => project.readFile("../pids").trim().split("\n");
  const { results } = await project.runPi(
    [
      SEARCH,
      () => project.writeFile("new.js", "console.log(2);\n"),
      SEARCH,
      () => {
        process.kill(Number(listPids().at(-1)), "SIGKILL");
        project.writeFile("new.js", "console.log(2);\nmore();\n");
      },
      ["bash", { command: "sleep 0.2" }],
      ["edit", { path: "new.js", edits: [{ oldText: "(2)", newText: "(3)" }] }],
    ],
    { env: { AST_FIND_BIN: wrapperPath } },
  );
  assert.match(results[1]?.text ?? "", /^5 matches/);
  assert.match(results[3]?.text ?? "", /has changed since/);
  assert.equal(listPids().length, 3, "one process for the tool list, one for the searches, and one after the crash");
});

test("rejects an aborted write after the server has stopped it, and keeps serving", async (t) => {
  const project = new Project({ "a.js": "f(1);\n", "big.js": "f(1, [2, 3]);\n".repeat(300_000) });
  process.env.AST_FIND_CACHE_DIR = project.env.AST_FIND_CACHE_DIR;
  const [server, controller] = [new Server(getBinaryPath(), project.root), new AbortController()];
  t.after(() => server.close());
  const params = { name: "rewrite", arguments: { pattern: "f($$$A)", to: "g($$$A)", write: true } };
  const request = server.sendRequest("tools/call", params, {}, controller.signal);
  await server.sendRequest("tools/list", {});
  controller.abort();
  await assert.rejects(request, { name: "AbortError" });
  await assert.rejects(server.sendRequest("tools/call", { name: "x".repeat(17 << 20) }), /exceeds the limit/);
  const result = await server.sendRequest("tools/call", {
    name: "search",
    arguments: { pattern: "f(1)", paths: "a.js" },
  });
  assert.match(JSON.stringify(result), /1 match/);
});

test("offers every tool and every rewrite parameter of the server", async (t) => {
  const project = new Project(FILES);
  const { client } = await project.connectMcp();
  t.after(() => client.close());
  const { tools } = await client.listTools();
  const { requests, results } = await project.runPi([["ast_outline", { paths: ["src/page.js"] }]]);
  const findPiTool = (name: string) => requests[0]?.tools.find((tool) => tool.name === name);
  for (const { name, description, inputSchema } of tools.filter(({ name }) => name !== "context")) {
    if (name === "rewrite") {
      const parameters = Object.keys(inputSchema.properties ?? {}).filter((key) => !["to", "write"].includes(key));
      for (const key of parameters)
        assert.ok(JSON.stringify(findPiTool("ast_grep_replace")).includes(`"${key}":`), key);
    } else
      assert.equal(findPiTool({ search: "ast_find", edit: "edit" }[name] ?? `ast_${name}`)?.description, description);
  }
  assert.match(results[0]?.text ?? "", /3-7 .*function render\(id\)/);
});
