// Applies the restrictions on pi's `edit` tool to files that a call does not name in its `path` argument.

import { realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import type { ExtensionToolContext } from "@earendil-works/pi-coding-agent";

/** The IDs of the tool calls that are currently in `checkEditPermission`. */
const checkingCallIds = new Set<string>();

/** Returns whether `checkEditPermission` made the call `callId`. pi gives a nested call the ID `PARENT_ID/N`. */
export function isPermissionCheck(callId: string): boolean {
  return checkingCallIds.has(callId.replace(/\/\d+$/, "")) && !checkingCallIds.has(callId);
}

/**
 * Throws unless each canonical path in `paths` is inside the working directory, and pi lets `edit` run on it. Makes a
 * nested `edit` call with no edits for each path, which fails if the tool is inactive or an extension blocks the call.
 */
export async function checkEditPermission(callId: string, paths: string[], ctx: ExtensionToolContext): Promise<void> {
  const workingDirectory = realpathSync.native(ctx.cwd);
  const createError = (path: string, reason: string) =>
    new Error(`${path}: the write is not allowed: ${reason}\nNothing was changed.`);
  checkingCallIds.add(callId);
  try {
    for (const canonicalPath of paths) {
      const path = relative(workingDirectory, canonicalPath);
      if (isAbsolute(path) || path.split(sep)[0] === "..") throw createError(path, "outside the working directory");
      if (!ctx.tools.some(({ name }) => name === "edit")) throw createError(path, "the `edit` tool is disabled");
      const { result, isError, durationMs } = await ctx.executeTool("edit", { path, edits: [] });
      // pi's built-in `edit` rejects an empty list when it runs. A blocked call does not run, so it has no duration.
      if (isError && durationMs === undefined)
        throw createError(path, result.content.map((part) => (part.type === "text" ? part.text : "")).join(" "));
    }
  } finally {
    checkingCallIds.delete(callId);
  }
}
