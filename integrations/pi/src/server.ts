// A client of one `ast-find mcp --hosted` process. It speaks MCP 2026-07-28, which needs no handshake.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";

const PROTOCOL_META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};
/** The server cannot read the ID of a longer request, so it would never respond. */
const MAX_REQUEST_BYTES = 16 << 20;

interface PendingRequest {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export class Server {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #pendingRequests = new Map<number, PendingRequest>();
  #lastId = 0;
  #exitError: Error | undefined;

  constructor(binaryPath: string, cwd: string) {
    this.#child = spawn(binaryPath, ["mcp", "--hosted"], { cwd, windowsHide: true });
    let [incompleteLine, stderr] = ["", ""];
    let processError: Error | undefined;
    // `readline` is not used, because it also splits at U+2028, which JSON strings may contain.
    this.#child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = (incompleteLine + chunk).split("\n");
      incompleteLine = lines.pop() ?? "";
      for (const line of lines) this.#handleResponse(line);
    });
    this.#child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      stderr += chunk;
    });
    this.#child.on("error", (error) => {
      processError = error;
    });
    // Ignore `stdin` write errors: if the child closes the pipe early, its exit status reports the cause.
    this.#child.stdin.on("error", () => {});
    this.#child.on("close", (status, signal) => {
      this.#exitError = processError ?? new Error(stderr.trim() || `ast-find exited with ${signal ?? status}`);
      for (const { reject } of this.#pendingRequests.values()) reject(this.#exitError);
    });
  }

  get hasExited(): boolean {
    return this.#exitError !== undefined;
  }

  /** Closes the server's input, so that it exits. */
  close(): void {
    this.#child.stdin.end();
  }

  /** If `signal` aborts, rejects only after the server has stopped writing, so that file locks outlast the write. */
  async sendRequest<T>(method: string, params: object, meta: object = {}, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (this.#exitError) throw this.#exitError;
    const id = ++this.#lastId;
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const cancelRequest = () => {
      this.#writeMessage({ method: "notifications/cancelled", params: { requestId: id } });
      const rejectAsAborted = () => reject(signal?.reason);
      this.sendRequest("tools/call", { name: "synchronize" }).then(rejectAsAborted, rejectAsAborted);
    };
    this.#writeMessage({ id, method, params: { ...params, _meta: { ...PROTOCOL_META, ...meta } } });
    this.#pendingRequests.set(id, { resolve, reject });
    this.#updateReferences();
    signal?.addEventListener("abort", cancelRequest);
    try {
      return (await promise) as T;
    } finally {
      signal?.removeEventListener("abort", cancelRequest);
      this.#pendingRequests.delete(id);
      this.#updateReferences();
    }
  }

  #writeMessage(message: object): void {
    const line = JSON.stringify({ jsonrpc: "2.0", ...message });
    if (Buffer.byteLength(line) >= MAX_REQUEST_BYTES)
      throw new Error(`the request exceeds the limit of ${MAX_REQUEST_BYTES} bytes`);
    this.#child.stdin.write(`${line}\n`);
  }

  #handleResponse(line: string): void {
    try {
      const { id, result, error } = JSON.parse(line);
      if (error) this.#pendingRequests.get(id)?.reject(new Error(error.message));
      else this.#pendingRequests.get(id)?.resolve(result);
    } catch {
      // The process is not an MCP server. Its exit rejects the pending requests.
      this.#child.kill();
    }
  }

  /** An idle server must not keep pi's process alive. */
  #updateReferences(): void {
    const { stdin, stdout, stderr } = this.#child;
    for (const handle of [this.#child, ...([stdin, stdout, stderr] as Socket[])]) {
      if (this.#pendingRequests.size > 0) handle.ref();
      else handle.unref();
    }
  }
}
