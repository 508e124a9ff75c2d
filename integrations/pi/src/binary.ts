// Locates the ast-find binary and calls its tools, in one server for each working directory.

import { accessSync, constants, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { Server } from "./server.ts";

const HOST_META_KEY = "ast-find/host";
const INSTALL_HINT =
  "Install it with `cargo install --locked --path crates/ast-find` in a checkout of ast-find, " +
  "or set AST_FIND_BIN to its path; then /reload.";

export interface ToolRequest {
  arguments: object;
  /** Content hash of each file when it was last returned to the model, keyed by canonical path. */
  shown?: Record<string, string>;
  /** Canonical paths of the files that the call may write. All files if absent. */
  writable?: string[] | undefined;
}

export interface ToolResponse {
  text: string;
  isError: boolean;
  /** Updates to `ToolRequest.shown`; `null` marks a deleted file. */
  shown: Record<string, string | null>;
  /** Canonical paths of the files that the call modifies, or would modify in a dry run. */
  files: string[];
}

export interface CallOptions {
  cwd: string;
  signal?: AbortSignal | undefined;
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, object | undefined>; required?: string[] };
  annotations?: { readOnlyHint?: boolean };
}

interface CallToolResult {
  content: { text: string }[];
  isError?: boolean;
  _meta?: { [HOST_META_KEY]?: Pick<ToolResponse, "shown" | "files"> };
}

export interface Binary {
  /** Set if the binary is unavailable: the cause, followed by `INSTALL_HINT`. */
  errorMessage?: string;
  definitions: ToolDefinition[];
  getDefinition(tool: string): ToolDefinition;
  /** Starts a server on first use, and again if it has exited. */
  callTool(tool: string, request: ToolRequest, options: CallOptions): Promise<ToolResponse>;
  closeServers(): void;
}

/** Reads the tool list. Leaves no process running, because pi also loads extensions without starting a session. */
export async function connectBinary(): Promise<Binary> {
  try {
    const path = locateBinary();
    return createBinary(path, await listTools(path));
  } catch (error) {
    const errorMessage = `${(error as Error).message} ${INSTALL_HINT}`;
    return {
      errorMessage,
      definitions: [],
      getDefinition: (tool) => createStubDefinition(tool, "Unavailable: ast-find is not installed."),
      callTool: () => Promise.reject(new Error(errorMessage)),
      closeServers: () => {},
    };
  }
}

async function listTools(path: string): Promise<ToolDefinition[]> {
  const server = new Server(path, ".");
  try {
    return (await server.sendRequest<{ tools: ToolDefinition[] }>("tools/list", {})).tools;
  } catch (error) {
    throw new Error(`${path} is not a compatible ast-find binary (${(error as Error).message.split("\n")[0]}).`);
  } finally {
    server.close();
  }
}

function createBinary(path: string, definitions: ToolDefinition[]): Binary {
  const serversByDirectory = new Map<string, Server>();
  return {
    definitions,
    getDefinition: (tool) => definitions.find(({ name }) => name === tool) ?? createStubDefinition(tool, ""),
    async callTool(name, { arguments: args, ...hostMeta }, { cwd, signal }) {
      let server = serversByDirectory.get(cwd);
      if (!server || server.hasExited) {
        server = new Server(path, cwd);
        serversByDirectory.set(cwd, server);
      }
      const [params, meta] = [{ name, arguments: args }, { [HOST_META_KEY]: hostMeta }];
      const {
        content,
        isError = false,
        _meta,
      } = await server.sendRequest<CallToolResult>("tools/call", params, meta, signal);
      return {
        text: content.map(({ text }) => text).join("\n"),
        isError,
        shown: {},
        files: [],
        ..._meta?.[HOST_META_KEY],
      };
    },
    closeServers() {
      for (const server of serversByDirectory.values()) server.close();
      serversByDirectory.clear();
    },
  };
}

function createStubDefinition(name: string, description: string): ToolDefinition {
  return { name, description, inputSchema: { type: "object", properties: {} } };
}

function locateBinary(): string {
  const { AST_FIND_BIN, PATH = "", CARGO_HOME, HOMEBREW_PREFIX } = process.env;
  if (AST_FIND_BIN) {
    if (isExecutable(AST_FIND_BIN)) return resolve(AST_FIND_BIN);
    throw new Error(`ast-find was not found: AST_FIND_BIN is ${AST_FIND_BIN}, which is not an executable file.`);
  }
  const packagedPath = findPackagedBinary();
  if (packagedPath) return packagedPath;
  const prefixes = [CARGO_HOME, join(homedir(), ".cargo"), HOMEBREW_PREFIX];
  prefixes.push("/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew");
  const binaryPath = [...PATH.split(delimiter), ...prefixes.flatMap((prefix) => (prefix ? join(prefix, "bin") : []))]
    // A relative `PATH` entry would allow the current project to supply the executable.
    .filter((directory) => isAbsolute(directory))
    .map((directory) => join(directory, process.platform === "win32" ? "ast-find.exe" : "ast-find"))
    .find(isExecutable);
  if (binaryPath) return binaryPath;
  throw new Error("ast-find was not found.");
}

/** Returns the binary of the npm package `ast-find`, on which the published package depends. */
function findPackagedBinary(): string | undefined {
  try {
    return createRequire(import.meta.url)("ast-find").getBinaryPath();
  } catch {
    return undefined;
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
