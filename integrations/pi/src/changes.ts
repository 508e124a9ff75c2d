// Tracks the content hash of each file returned to the model and serializes writes. The binary compares the hashes.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type ExtensionAPI, withFileMutationQueue } from "@earendil-works/pi-coding-agent";
import type { Binary, CallOptions, ToolRequest, ToolResponse } from "./binary.ts";
import { expandPath, findExistingPath } from "./paths.ts";

export class ChangeTracker {
  readonly #binary: Binary;
  readonly #hashesByPath = new Map<string, string>();
  #pendingChange: Promise<unknown> = Promise.resolve();

  constructor(binary: Binary) {
    this.#binary = binary;
  }

  /** Updates `#hashesByPath` when pi's built-in `read` and `write` tools run. */
  trackBuiltinTools(pi: ExtensionAPI): void {
    pi.on("session_start", () => this.#hashesByPath.clear());
    pi.on("tool_call", ({ toolName, input }, { cwd }) => {
      // An edit in the same turn can start before the result of this write is reported.
      if (toolName === "write" && typeof input.path === "string") this.#invalidateHash(input.path, cwd);
    });
    pi.on("tool_result", async ({ toolName, input, isError }, { cwd }) => {
      if (isError || !["read", "write"].includes(toolName) || typeof input.path !== "string") return;
      const path = resolve(cwd, findExistingPath(input.path, cwd));
      // Hash `path` inside the mutation queue, so a concurrent edit cannot make the stored hash stale.
      await withFileMutationQueue(path, () => this.callAndTrack("remember", { path }, { cwd })).catch(() => {});
    });
  }

  #invalidateHash(path: string, cwd: string): void {
    try {
      this.#hashesByPath.delete(realpathSync.native(resolve(cwd, expandPath(path))));
    } catch {
      // `path` does not resolve: the `write` tool will create the file or report the error.
    }
  }

  /** Calls `tool` and stores the file hashes from its response. Throws if the response has `isError` set. */
  async callAndTrack(
    tool: string,
    args: object,
    options: CallOptions,
    restrictions: Omit<ToolRequest, "arguments"> = {},
  ): Promise<ToolResponse> {
    const response = await this.#binary.callTool(tool, { arguments: args, ...restrictions }, options);
    for (const [path, hash] of Object.entries(response.shown)) {
      if (hash === null) this.#hashesByPath.delete(path);
      else this.#hashesByPath.set(path, hash);
    }
    if (response.isError) throw new Error(response.text);
    return response;
  }

  /** Calls `tool` so that the binary rejects a write to a file whose hash has changed or that is not in `writable`. */
  callWithStaleCheck(tool: string, args: object, options: CallOptions, writable?: string[]): Promise<ToolResponse> {
    return this.callAndTrack(tool, args, options, { shown: Object.fromEntries(this.#hashesByPath), writable });
  }

  /**
   * Runs `applyChange` inside pi's mutation queue for every path from `listFiles`. Calls are serialized because the
   * queue locks one file at a time, so two concurrent multi-file changes could deadlock.
   */
  withFileLocks<T>(listFiles: () => Promise<string[]>, applyChange: (paths: string[]) => Promise<T>): Promise<T> {
    const result = this.#pendingChange.then(async () => {
      const paths = await listFiles();
      const acquireLocks = ([path, ...remainingPaths]: string[]): Promise<T> =>
        path === undefined ? applyChange(paths) : withFileMutationQueue(path, () => acquireLocks(remainingPaths));
      return acquireLocks(paths);
    });
    this.#pendingChange = result.catch(() => {});
    return result;
  }
}
