// Appends `ast-find context` to the results of `grep`, and of searches run in `bash`.

import type { ExtensionAPI, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { Binary } from "./binary.ts";
import { expandPath } from "./paths.ts";

const TIMEOUT_MS = 5000;

/** Returns the `path` or `command` of a possible search, or `undefined`. The binary validates `command`. */
function getOutputSource({ toolName, input: { path, command } }: ToolResultEvent): object | undefined {
  if (toolName === "grep") return { path: typeof path === "string" ? expandPath(path) : "." };
  return toolName === "bash" && typeof command === "string" && /\brg\b|grep\b/.test(command) ? { command } : undefined;
}

export function registerContext(pi: ExtensionAPI, binary: Binary): void {
  pi.on("tool_result", async (event, ctx) => {
    const lastBlock = event.content.at(-1);
    // `parentToolCallId` marks a call from a script, which expects unmodified output.
    if (event.isError || event.parentToolCallId || lastBlock?.type !== "text") return;
    try {
      const source = getOutputSource(event);
      if (!source) return;
      const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(ctx.signal ? [ctx.signal] : [])]);
      const request = { arguments: { ...source, output: lastBlock.text } };
      const { text, isError } = await binary.callTool("enrich", request, { cwd: ctx.cwd, signal });
      if (isError || !text) return;
      return {
        content: event.content.with(-1, { ...lastBlock, text: `${lastBlock.text}\n\n${text}` }),
        structuredContent: event.structuredContent,
      };
    } catch {
      // Context is optional: on any error, leave the tool result unmodified.
      return;
    }
  });
}
