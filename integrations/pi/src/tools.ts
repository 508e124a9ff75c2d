// Registers the server's tools with pi. Their descriptions, parameters and annotations come from its tool list.

import type { ExtensionAPI, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Binary, ToolDefinition } from "./binary.ts";
import type { ChangeTracker } from "./changes.ts";
import { findExistingPath } from "./paths.ts";
import { checkEditPermission } from "./permissions.ts";

type Params = { paths?: string[]; write?: boolean; dryRun?: boolean };

/** A tool of pi, as a view of the server's tool `definition`. */
interface ToolAdapter {
  name: string;
  definition: ToolDefinition;
  promptSnippet?: string;
  convertParams?(params: Params): Params;
}

/** The tools that have their own adapter or feature. Any other tool NAME is registered as `ast_NAME`. */
const ADAPTED_TOOLS = ["search", "rewrite", "context", "edit"];

function adaptPatternSearch(search: ToolDefinition): ToolAdapter {
  const { lang, paths, globs, context, offset } = search.inputSchema.properties;
  const pattern = { type: "string", description: "Complete code, not a regex. $A: one node, $$$ or $$$A: any number" };
  const properties = { pattern, lang, paths, globs, context, offset };
  return {
    name: "ast_grep_search",
    definition: {
      ...search,
      description:
        "Find code by syntax pattern, e.g. console.log($$$) or def $F($$$): $$$. Ignores comments and formatting.",
      inputSchema: { type: "object", properties: omitUndefined(properties), required: ["pattern"] },
    },
    promptSnippet: "Find code by a syntax pattern",
  };
}

/** Renames `to` to `rewrite`, which the server accepts too, and replaces `write` with `dryRun`. */
function adaptRewrite(rewrite: ToolDefinition): ToolAdapter {
  const { to, write: _, ...otherProperties } = rewrite.inputSchema.properties;
  const properties = { ...otherProperties, rewrite: to, dryRun: { type: "boolean", description: "Default: true" } };
  return {
    name: "ast_grep_replace",
    definition: {
      ...rewrite,
      description:
        "Replace each match of a code pattern or an ast_find query, in all files or none. " +
        "Only a preview unless dryRun is false.",
      inputSchema: { type: "object", properties: omitUndefined(properties), required: ["rewrite"] },
    },
    promptSnippet: "Rewrite code by a syntax pattern across files",
    // The schema admits additional properties, so a `write` in `params` is overridden.
    convertParams: ({ dryRun, ...params }) => ({ ...params, write: dryRun === false }),
  };
}

/** A stub definition, which stands in for an unavailable binary, has no properties. */
function omitUndefined(properties: Record<string, object | undefined>): Record<string, object | undefined> {
  return Object.fromEntries(Object.entries(properties).filter(([, schema]) => schema));
}

function listAdapters(binary: Binary): ToolAdapter[] {
  const otherTools = binary.definitions.filter(({ name }) => !ADAPTED_TOOLS.includes(name));
  return [
    adaptPatternSearch(binary.getDefinition("search")),
    adaptRewrite(binary.getDefinition("rewrite")),
    {
      name: "ast_find",
      definition: binary.getDefinition("search"),
      promptSnippet: "Find the callers or implementers of a symbol; query calls, imports and definitions by syntax",
    },
    ...otherTools.map((definition) => ({ name: `ast_${definition.name}`, definition })),
  ];
}

export function registerTools(pi: ExtensionAPI, binary: Binary, tracker: ChangeTracker): void {
  /** Previews the change to learn its files, then checks the permission for each and writes under their locks. */
  function writeChange(tool: string, args: Params, callId: string, ctx: ExtensionToolContext, signal?: AbortSignal) {
    const options = { cwd: ctx.cwd, signal };
    const listFiles = async () => {
      const { files } = await binary.callTool(tool, { arguments: { ...args, write: false } }, options);
      const paths = [...new Set(files)];
      await checkEditPermission(callId, paths, ctx);
      return paths;
    };
    return tracker.withFileLocks(listFiles, (paths) => tracker.callWithStaleCheck(tool, args, options, paths));
  }

  for (const { name, definition, promptSnippet, convertParams } of listAdapters(binary)) {
    pi.registerTool({
      name,
      label: name,
      description: definition.description,
      promptSnippet,
      parameters: Type.Unsafe<Params>(definition.inputSchema),
      annotations: definition.annotations,
      async execute(callId, params, signal, _onUpdate, ctx) {
        const paths = params.paths?.map((path) => findExistingPath(path, ctx.cwd));
        const args = { ...(convertParams?.(params) ?? params), paths };
        // The empty `writable` list stops a tool that writes without the argument `write`.
        const { text } = await (args.write && !definition.annotations?.readOnlyHint
          ? writeChange(definition.name, args, callId, ctx, signal)
          : tracker.callAndTrack(definition.name, args, { cwd: ctx.cwd, signal }, { writable: [] }));
        return { content: [{ type: "text", text }], details: undefined };
      },
    });
  }
}
