// Installs the npm tarballs outside the checkout, and runs ast-find and the pi package from there.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { getBinaryPath, Project } from "./support.ts";

const directory = mkdtempSync(join(tmpdir(), "ast-find-npm-"));
const launcher = join(directory, "node_modules/.bin/ast-find");

before(() => {
  execFileSync(join(import.meta.dirname, "../../../packaging/pack-npm.sh"), [dirname(getBinaryPath()), directory]);
  const tarballs = readdirSync(directory).map((name) => `./${name}`);
  writeFileSync(join(directory, "package.json"), "{}");
  writeFileSync(join(directory, "a.py"), "requests.get(url)\n");
  const flags = ["--offline", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, ...tarballs], { cwd: directory });
});
after(() => rmSync(directory, { recursive: true }));

test("the launcher passes arguments, output and the exit status", () => {
  const args = ['call(prop="get")', "a.py", "--no-cache", "--fields", "start_line", "--fail-on", "match"];
  const { stdout, status } = spawnSync(launcher, args, { cwd: directory, encoding: "utf8" });
  assert.deepEqual({ stdout, status }, { stdout: '{"start_line":1}\n', status: 3 });
  assert.match(execFileSync(join(dirname(launcher), "web-get"), ["--version"], { encoding: "utf8" }), /^web-get /);
});

test("the launcher forwards a signal", async () => {
  const child = spawn(launcher, ["mcp"], { cwd: directory });
  child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "close"), [143, null]);
});

test("the pi package finds the binary of its dependency", async () => {
  const project = new Project({ "a.py": "requests.get(url)\n" });
  const { results } = await project.runPi([["ast_grep_search", { pattern: "$X.get($$$)" }]], {
    env: { AST_FIND_BIN: undefined, PATH: project.home },
    args: ["-e", join(directory, "node_modules/pi-ast-find")],
  });
  assert.match(results[0]?.text ?? "", /^1 match/);
});

test("the launcher names a missing platform package", () => {
  rmSync(join(directory, `node_modules/ast-find-${process.platform}-${process.arch}`), { recursive: true });
  const { stderr, status } = spawnSync(launcher, ["--version"], { encoding: "utf8" });
  assert.match(stderr, /^ast-find: package ast-find-\S+ is not installed: /);
  assert.equal(status, 1);
});
