import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FILES } from "./fixture.ts";
import { Project } from "./support.ts";

test("returns matches for valid searches and hints for invalid searches", async () => {
  const project = new Project(FILES);
  const { results } = await project.runPi([
    ["ast_grep_search", { pattern: "console.log($$$)" }],
    ["ast_grep_search", { pattern: "console.log($A)", lang: "javascript", paths: ["~/project/src"], context: 1 }],
    ["ast_grep_search", { pattern: "console.log($$$)", globs: ["!src/**"] }],
    ["ast_grep_search", { pattern: "load.*", lang: "js" }],
    ["ast_grep_search", { pattern: "--x; $(touch made)", paths: ["--version"] }],
    ["ast_find", { query: 'import(origin="external")' }],
    ["ast_find", { query: "and(call(), import())" }],
  ]);
  const [allMatches, withContext, withGlobs, regexPattern, shellSyntax, query, invalidQuery] = results;
  assert.match(
    allMatches?.text ?? "",
    /^4 matches • 3 files\nsrc\/api.js\n4: console.log\("loading", id\); {2}\[in loadUser]\n/,
  );
  assert.match(
    withContext?.text ?? "",
    /^2 matches • 1 file\nsrc\/page.js\n3-export function render\(id\) \{\n4: {2}console/,
  );
  assert.equal(withGlobs?.text, "1 match • 1 file\ntool.ts\n1: console.log(1);");
  assert.match(regexPattern?.text ?? "", /a pattern is code, not a regex/);
  assert.deepEqual([shellSyntax?.isError, existsSync(join(project.root, "made"))], [true, false]);
  assert.equal(query?.text, '1 match • 1 file\nsrc/api.js\n1: import axios from "axios";');
  assert.equal(invalidQuery?.isError, true);
  assert.match(invalidQuery?.text ?? "", /hint: .*file\(/);
});

test("writes in ast_grep_replace only if dryRun is false, and updates the stored hashes", async () => {
  const project = new Project(FILES);
  const rewriteArgs = { pattern: "console.log($$$A)", rewrite: "log($$$A)" };
  let afterPreview = "";
  const { results } = await project.runPi([
    ["read", { path: "tool.ts" }],
    ["ast_grep_replace", rewriteArgs],
    () => {
      afterPreview = project.readFile("tool.ts");
    },
    ["ast_grep_replace", { ...rewriteArgs, dryRun: false }],
    ["edit", { path: "tool.ts", edits: [{ oldText: "log(1)", newText: "log(2)" }] }],
  ]);
  assert.match(results[1]?.text ?? "", /^4 matches • 3 files.*nothing was written/);
  assert.match(results[2]?.text ?? "", /^4 matches • 3 files/);
  assert.deepEqual([afterPreview, project.readFile("tool.ts")], [FILES["tool.ts"], "log(2);\n"]);
  assert.match(project.readFile("src/page.js"), / log\(id\);.*not console.log\(this\)/s);
});
