// Measures request latency through the CLI, MCP and pi's tools, on one file, on DIRECTORY and on ten copies of it.
//
// Usage, with Node 22 and after `npm ci` in integrations/pi:   node benches/agents.mts [--memory] BINARY DIRECTORY
// Runs on temporary copies, prints a Markdown table, and fails if the three interfaces return different search results.
// `benches/run.py --only agents` runs it on the corpus and updates the docs.
// With --memory, prints the server's resident memory over 1,000 requests instead.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { getBinaryPath, Project, type ScriptStep, type ToolCall } from "../integrations/pi/test/support.ts";

const MAX_ROUNDS = 15;
/** Time budget per workload: no new round starts after it elapses. At least one round always runs. */
const TIME_BUDGET_MS = 1500;
const COPY_COUNT = 10;
/** Refreshes the server's hash of `bench-edit.js`; otherwise an edit after an external change is rejected as stale. */
const REFRESH_HASH_CALL: ToolCall = ["outline", { paths: ["bench-edit.js"] }];
/** The first request, in which a server reads the project into memory. */
const WARM_UP_ARGUMENTS = { query: 'call(callee="warmUp")' };

const { values, positionals } = parseArgs({ allowPositionals: true, options: { memory: { type: "boolean" } } });
const [binaryPath, sourceDirectory] = positionals;
if (!binaryPath || !sourceDirectory) throw new Error("usage: node benches/agents.mts [--memory] BINARY DIRECTORY");
process.env.AST_FIND_BIN = binaryPath;

interface Workload {
  title: string;
  /** Runs before each request, and is not timed. */
  prepare?(): void;
  runCli(round: number): string;
  createMcpCall(round: number): ToolCall;
  createPiCall(round: number): ToolCall;
  /** The command, if the binary may lack it or its tool. Each interface is then measured only if it is available. */
  command?: string;
}

function runCli(project: Project, args: string[], input = ""): string {
  const options = { cwd: project.root, env: project.env, input, maxBuffer: 1 << 30, stdio: "pipe" } as const;
  return execFileSync(getBinaryPath(), args, options).toString();
}

async function createIndexedProject(source: string, destinations: string[]): Promise<Project> {
  const project = new Project({ "bench-edit.js": "let state = 0;\n" });
  for (const destination of destinations) cpSync(source, join(project.root, destination), { recursive: true });
  // The cache relies on file timestamps only after they reach a minimum age.
  await sleep(3000);
  runCli(project, ["index"]);
  return project;
}

/** Returns the callee names in `project`, most frequent first, so that the workloads apply to any source directory. */
function listCalleeNames(project: Project): string[] {
  const rows = runCli(project, ["call(callee=/^[a-z]{3,}$/)", "--count-by", "callee"]).trim().split("\n");
  return rows.map((line) => JSON.parse(line).value);
}

function findFirstFunction(project: Project): { path: string; start_line: number } {
  return JSON.parse(runCli(project, ['def(form="function", name=/^.{8,}$/)', "--lang=py,js,ts", "--max-results=1"]));
}

/** Returns the symbol that a call of one of `names` resolves to. */
function findSymbol(project: Project, names: string[]): string {
  for (const name of names) {
    const [line] = runCli(project, [`call(callee="${name}", symbol=/./)`, "--count-by=symbol"]).split("\n");
    if (line) return JSON.parse(line).value;
  }
  throw new Error("no call resolves to a symbol");
}

function createWorkloads(project: Project): Workload[] {
  const names = listCalleeNames(project);
  const commonName = names[0];
  const getRareName = (round: number) => names[((names.length >> 2) + round) % names.length];
  const rareName = getRareName(0);
  const symbol = findSymbol(project, [...names.slice(names.length >> 2), ...names]);
  const { path, start_line } = findFirstFunction(project);
  const hit = `${path}:${start_line}:`;
  const [pattern, to] = [`$X.${rareName}($$$A)`, "$X.renamed($$$A)"];
  let editCount = 0;
  const createNextEdit = () => ({
    path: "bench-edit.js",
    edits: [{ oldText: `= ${editCount};`, newText: `= ${++editCount};` }],
  });
  const createSearchWorkload = (label: string, query: string | ((round: number) => string)): Workload => {
    const getQuery = typeof query === "string" ? () => query : query;
    return {
      title: `search, ${label}`,
      runCli: (round) => runCli(project, [getQuery(round)]),
      createMcpCall: (round) => ["search", { query: getQuery(round) }],
      createPiCall: (round) => ["ast_find", { query: getQuery(round) }],
    };
  };
  const location = `${path}:${start_line}`;
  const rule = JSON.stringify({ id: "bench", query: `call(callee="${rareName}")` });
  const createCommandWorkload = (command: string, args: string[], input: object): Workload => ({
    title: command,
    command,
    runCli: () => runCli(project, [command, ...args]),
    createMcpCall: () => [command, input],
    createPiCall: () => [`ast_${command}`, input],
  });
  const help = runCli(project, ["--help"]);
  const workloads: Workload[] = [
    createSearchWorkload("a rare name", `call(callee="${rareName}")`),
    createSearchWorkload("a different rare name each time", (round) => `call(callee="${getRareName(round + 1)}")`),
    {
      ...createSearchWorkload("a rare name after a file changed", `call(callee="${rareName}")`),
      prepare: () => project.writeFile("bench-change.js", `${rareName}();\n// ${performance.now()}\n`),
    },
    createSearchWorkload("a rare symbol", `call(symbol="${symbol}")`),
    createSearchWorkload("the commonest name", `call(callee="${commonName}")`),
    createSearchWorkload("external imports", 'import(origin="external")'),
    createSearchWorkload("a pattern with the commonest name", `pattern("$X.${commonName}($$$)")`),
    {
      title: "outline of everything",
      runCli: () => runCli(project, ["outline", "--format=text"]),
      createMcpCall: () => ["outline", { paths: ["."] }],
      createPiCall: () => ["ast_outline", { paths: ["."] }],
    },
    {
      title: "context with callers",
      runCli: () => runCli(project, ["context"], hit),
      createMcpCall: () => ["context", { hits: hit }],
      createPiCall: () => ["bash", { command: `grep -Hn . ${path} | grep ':${start_line}:'` }],
    },
    {
      title: "rewrite preview",
      runCli: () => runCli(project, ["rewrite", "-p", pattern, "--to", to]),
      createMcpCall: () => ["rewrite", { pattern, to }],
      createPiCall: () => ["ast_grep_replace", { pattern, rewrite: to }],
    },
    createCommandWorkload("deps", [], {}),
    createCommandWorkload("rename", [location, "renamed", "--unresolved=skip"], {
      symbol: location,
      new_name: "renamed",
      unresolved: "skip",
    }),
    createCommandWorkload("scan", ["--inline-rules", rule], { inline_rules: rule }),
    {
      title: "edit",
      runCli: () => runCli(project, ["edit", "--json"], JSON.stringify(createNextEdit())),
      createMcpCall: () => ["edit", createNextEdit()],
      createPiCall: () => ["edit", createNextEdit()],
    },
  ];
  return workloads.filter(({ command }) => !command || help.includes(`\n  ${command} `));
}

async function startServer(project: Project) {
  const server = await project.connectMcp();
  const callExpectingSuccess = async (request: ToolCall): Promise<string> => {
    const { text, isError } = await server.callTool(...request);
    assert.equal(isError, false, text);
    return text;
  };
  const { tools } = await server.client.listTools();
  const hasTool = ({ command }: Workload) => !command || tools.some(({ name }) => name === command);
  return { ...server, callExpectingSuccess, hasTool };
}

async function measureTime(times: number[], operation: () => string | Promise<string>): Promise<string> {
  const start = performance.now();
  const output = await operation();
  times.push(performance.now() - start);
  return output;
}

function computeMedian(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;
}

function formatMilliseconds(time: number): string {
  return Number.isNaN(time) ? "–" : time.toLocaleString("en", { maximumFractionDigits: time < 10 ? 1 : 0 });
}

function measureResidentMib(pid: number | null): number {
  return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1024);
}

interface Measurement {
  workload: Workload;
  times: { cli: number[]; mcp: number[]; pi: number[] };
  /** The server's result in each round. */
  texts: string[];
}

/** Times each turn from the model's response to the next request, which includes pi's overhead. Uses one session. */
async function measurePiTurns(project: Project, measurements: Measurement[]): Promise<void> {
  const rounds = measurements.flatMap(({ workload, times, texts }) =>
    texts.map((text, round) => ({ workload, times, text, call: workload.createPiCall(round) })),
  );
  let startTime = 0;
  const steps = rounds.flatMap(({ workload, times, call }): ScriptStep[] => [
    () => {
      workload.prepare?.();
      startTime = performance.now();
    },
    call,
    () => void times.pi.push(performance.now() - startTime),
  ]);
  const { results } = await project.runPi([["ast_find", WARM_UP_ARGUMENTS], ...steps]);
  for (const [index, { workload, text }] of rounds.entries()) {
    const result = results[index + 1];
    assert.equal(result?.isError, false, result?.text);
    if (workload.title.startsWith("search")) assert.equal(result?.text, text);
  }
}

/** Returns the CLI, MCP and pi times of each workload, and the server's largest RSS in MiB after a search. */
async function measureLatencies(project: Project): Promise<{ measurements: Measurement[]; residentMib: number }> {
  const [workloads, measurements] = [createWorkloads(project), [] as Measurement[]];
  for (const workload of workloads) workload.prepare?.();
  const server = await startServer(project);
  await server.callExpectingSuccess(["search", WARM_UP_ARGUMENTS]);
  let residentMib = 0;
  for (const workload of workloads) {
    const { times, texts }: Omit<Measurement, "workload"> = { times: { cli: [], mcp: [], pi: [] }, texts: [] };
    // Fills the parts of the cache that `index` does not.
    workload.runCli(0);
    const startTime = performance.now();
    for (let round = 0; round < MAX_ROUNDS && performance.now() - startTime < TIME_BUDGET_MS; round++) {
      workload.prepare?.();
      const records = await measureTime(times.cli, () => workload.runCli(round));
      if (!server.hasTool(workload)) continue;
      await server.callExpectingSuccess(REFRESH_HASH_CALL);
      const text = await measureTime(times.mcp, () => server.callExpectingSuccess(workload.createMcpCall(round)));
      texts.push(text);
      if (!workload.title.startsWith("search")) continue;
      assert.equal(Number.parseInt(text, 10), records.split("\n").length - 1);
      residentMib = Math.max(residentMib, measureResidentMib(server.pid));
    }
    measurements.push({ workload, times, texts });
  }
  await server.client.close();
  await measurePiTurns(project, measurements);
  return { measurements, residentMib };
}

/** Returns the server's RSS in MiB after every 100 requests. Half are new queries, to expose per-query memory leaks. */
async function measureMemoryUsage(project: Project): Promise<number[]> {
  const [server, names] = [await startServer(project), listCalleeNames(project)];
  const standardWorkloads = createWorkloads(project).filter(server.hasTool);
  const sizesMib: number[] = [];
  await server.callExpectingSuccess(REFRESH_HASH_CALL);
  for (let requestCount = 1; requestCount <= 1000; requestCount++) {
    const name = names[requestCount % names.length];
    if (requestCount % 10 === 3) assert.ok((await server.callTool("search", { query: `call(${name}` })).isError);
    else if (requestCount % 10 === 5) await server.callExpectingSuccess(["search", { pattern: `$X.${name}($$$)` }]);
    else if (requestCount % 2 === 1)
      await server.callExpectingSuccess(["search", { query: `call(callee=/^${name}/)` }]);
    else
      await server.callExpectingSuccess(
        (standardWorkloads[(requestCount >> 1) % standardWorkloads.length] as Workload).createMcpCall(0),
      );
    if (requestCount % 100 > 0) continue;
    sizesMib.push(measureResidentMib(server.pid));
  }
  await server.client.close();
  return sizesMib;
}

function printTable(header: unknown[], rows: unknown[][]): void {
  for (const row of [header, header.map((_, column) => (column ? "--:" : "---")), ...rows]) {
    console.log(`| ${row.join(" | ")} |`);
  }
}

const corpusProject = await createIndexedProject(sourceDirectory, ["0"]);
if (values.memory) {
  const sizesMib = await measureMemoryUsage(corpusProject);
  printTable(
    ["Mixed requests", ...sizesMib.map((_, index) => 100 * (index + 1))],
    [["Resident memory, MiB", ...sizesMib]],
  );
} else {
  const file = join(corpusProject.root, findFirstFunction(corpusProject).path);
  const columns = [
    await measureLatencies(await createIndexedProject(file, [basename(file)])),
    await measureLatencies(corpusProject),
    await measureLatencies(await createIndexedProject(sourceDirectory, [...Array(COPY_COUNT).keys()].map(String))),
  ];
  const computeMedians = ({ times }: Measurement) => [times.cli, times.mcp, times.pi].map(computeMedian);
  const rows = (columns.at(-1)?.measurements ?? []).map((largest, index) => {
    const cells = columns.map(({ measurements }) => computeMedians(measurements[index] as Measurement));
    const [cliTime = 0, ...serverTimes] = computeMedians(largest);
    const ratios = serverTimes.map((time) => (Number.isNaN(time) ? "–" : `${(cliTime / time).toFixed(1)}x`));
    return [
      largest.workload.title,
      ...cells.map((cell) => cell.map(formatMilliseconds).join(" / ")),
      ratios.join(" / "),
    ];
  });
  rows.push(["the server's memory after a search, MiB", ...columns.map(({ residentMib }) => `${residentMib}`), ""]);
  printTable(["Request", "One file", "The corpus", "Ten copies", "MCP / pi faster by, on ten copies"], rows);
}
