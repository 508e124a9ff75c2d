// Test helpers: a temporary project, pi running against a mock model server on loopback, and the official MCP client.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const PACKAGE_ROOT = resolve(import.meta.dirname, "..");
const PI_CLI_PATH = join(PACKAGE_ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

export function getBinaryPath(): string {
  if (!process.env.AST_FIND_BIN) throw new Error("set AST_FIND_BIN to the path of the ast-find binary under test");
  return resolve(process.env.AST_FIND_BIN);
}

export type ToolCall = [tool: string, input: object];
/** A tool call, parallel tool calls in one turn, or a callback that runs before the model's next turn. */
export type ScriptStep = ToolCall | { parallel: ToolCall[] } | (() => void);

export interface ToolResult {
  text: string;
  isError: boolean;
  details?: { diff?: string; patch?: string; firstChangedLine?: number };
}

export interface ModelRequest {
  tools: { name: string; type?: string; description?: string }[];
  system: { text: string }[];
  messages: unknown[];
}

export interface PiRun {
  /** Tool results, in call order. */
  results: ToolResult[];
  requests: ModelRequest[];
  stderr: string;
}

export interface PiOptions {
  env?: Record<string, string | undefined>;
  /** Command-line arguments for pi. Defaults to `["-e", PACKAGE_ROOT]`. */
  args?: string[];
}

function formatTurnEvents(calls: ToolCall[], firstId: number): string {
  const tools = calls.map(([name, input], index) => [
    { type: "tool_use", id: `call_${firstId + index}`, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]);
  const finalTextBlock = [
    { type: "text", text: "" },
    { type: "text_delta", text: "done" },
  ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    { type: "message_start", message: { id: "m", role: "assistant", model: "m", content: [], usage } },
    ...(tools.length > 0 ? tools : [finalTextBlock]).flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: tools.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

function toToolResult(result: { content: { type: string; text?: string }[] }, isError: unknown): ToolResult {
  return { ...result, text: result.content.map(({ text }) => text).join("\n"), isError: isError === true };
}

export class Project {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "ast-find-")));
  readonly root: string;

  /** `files` maps relative paths to the contents of a new project, or is the path of an existing directory. */
  constructor(files: Record<string, string> | string) {
    this.root = typeof files === "string" ? files : join(this.home, "project");
    mkdirSync(join(this.home, ".pi/agent"), { recursive: true });
    mkdirSync(this.root, { recursive: true });
    if (typeof files !== "string") for (const [name, text] of Object.entries(files)) this.writeFile(name, text);
    process.on("exit", () => rmSync(this.home, { recursive: true, force: true }));
  }

  writeFile(name: string, text: string): void {
    mkdirSync(dirname(join(this.root, name)), { recursive: true });
    writeFileSync(join(this.root, name), text);
  }

  readFile(name: string): string {
    return readFileSync(join(this.root, name), "utf8");
  }

  /** Environment variables for child processes, isolated from the user's configuration. */
  get env(): Record<string, string> {
    return {
      HOME: this.home,
      PATH: process.env.PATH ?? "",
      AST_FIND_BIN: getBinaryPath(),
      AST_FIND_CACHE_DIR: join(this.home, "cache"),
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
    };
  }

  async runPiCommand(args: string[], env: PiOptions["env"] = {}): Promise<{ stdout: string; stderr: string }> {
    const options = { cwd: this.root, env: { ...this.env, ...env }, maxBuffer: 1 << 28 };
    const execution = promisify(execFile)(process.execPath, [PI_CLI_PATH, ...args], options);
    execution.child.stdin?.end();
    return execution;
  }

  async runPi(script: ScriptStep[], { env, args = ["-e", PACKAGE_ROOT] }: PiOptions = {}): Promise<PiRun> {
    const [steps, requests] = [[...script], [] as ModelRequest[]];
    let callCount = 0;
    const modelServer = createServer(async (request, response) => {
      requests.push((await json(request)) as ModelRequest);
      let step = steps.shift();
      for (; typeof step === "function"; step = steps.shift()) step();
      const calls = Array.isArray(step) ? [step] : (step?.parallel ?? []);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(formatTurnEvents(calls, callCount));
      callCount += calls.length;
    });
    await once(modelServer.listen(0, "127.0.0.1"), "listening");
    try {
      const baseUrl = `http://127.0.0.1:${(modelServer.address() as AddressInfo).port}`;
      const mock = { baseUrl, api: "anthropic-messages", apiKey: "dummy", models: [{ id: "m" }] };
      writeFileSync(join(this.home, ".pi/agent/models.json"), JSON.stringify({ providers: { mock } }));
      const sessionArgs = ["--mode", "json", "--no-session", "--model", "mock/m", ...args, "-p", "go"];
      const { stdout, stderr } = await this.runPiCommand(sessionArgs, env);
      const results: ToolResult[] = [];
      for (const line of stdout.trim().split("\n")) {
        const { type, toolCallId, parentToolCallId, result, isError } = JSON.parse(line);
        if (type === "tool_execution_end" && !parentToolCallId)
          results[Number(toolCallId.slice(5))] = toToolResult(result, isError);
      }
      return { results, requests, stderr };
    } finally {
      modelServer.close();
    }
  }

  async connectMcp(flags: string[] = [], options: ClientOptions = {}) {
    const client = new Client({ name: "test", version: "0" }, options);
    const args = ["mcp", ...flags];
    const transport = new StdioClientTransport({ command: getBinaryPath(), args, cwd: this.root, env: this.env });
    await client.connect(transport);
    const callTool = async (name: string, input: object, signal?: AbortSignal) => {
      const result = await client.callTool({ name, arguments: { ...input } }, { signal });
      return toToolResult(result, result.isError);
    };
    return { client, callTool, pid: transport.pid };
  }
}
