// Adds Anthropic's server-side tool search to requests, as configured by `PI_ANTHROPIC_TOOL_SEARCH`.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

interface PayloadTool {
  name?: string;
  type?: string;
}

const REGEX = {
  tool: { type: "tool_search_tool_regex_20251119", name: "tool_search_tool_regex" },
  inputDescription: "a Python regular expression of at most 200 characters",
};
const BM25 = {
  tool: { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" },
  inputDescription: "a short natural-language description of the tool",
};
const MODES = new Map([
  ["off", []],
  ["regex", [REGEX]],
  ["bm25", [BM25]],
  ["both", [REGEX, BM25]],
]);
/** pi's own tool, which declares the tools that pi leaves out of a request. */
const LOADER_TOOL = "tool_search";

/**
 * Activates `LOADER_TOOL` if a deferred tool is not loaded, and returns whether it is active. Anthropic's search cannot
 * find such a tool, because it searches only the request.
 */
function activateLoaderTool(pi: ExtensionAPI): boolean {
  const activeNames = pi.getActiveTools();
  if (pi.getAllTools().some(({ name, exposure }) => exposure === "deferred" && !activeNames.includes(name))) {
    pi.setActiveTools([...new Set([...activeNames, LOADER_TOOL])]);
  }
  return pi.getActiveTools().includes(LOADER_TOOL);
}

function usesAnthropicApi(ctx: ExtensionContext): boolean {
  return ctx.model?.api === "anthropic-messages";
}

export function registerToolSearch(pi: ExtensionAPI, warn: (warning: string) => void): void {
  const mode = process.env.PI_ANTHROPIC_TOOL_SEARCH?.trim().toLowerCase() || "off";
  const searchTools = MODES.get(mode);
  if (!searchTools)
    warn(`PI_ANTHROPIC_TOOL_SEARCH is "${mode}", not one of ${[...MODES.keys()].join(", ")}; tool search is disabled.`);
  if (!searchTools?.length) return;

  pi.on("before_agent_start", ({ systemPromptOptions }, ctx) => {
    if (!usesAnthropicApi(ctx)) return;
    const lines = searchTools.map(({ tool, inputDescription }) => `- ${tool.name} takes ${inputDescription}.`);
    if (activateLoaderTool(pi)) lines.push(`They cannot find any other tool: call ${LOADER_TOOL} to load one.`);
    const heading = "Tool Search: to search the tools of this request that are marked defer_loading,";
    systemPromptOptions.sections.tool_search = [heading, ...lines].join("\n");
  });

  pi.on("before_provider_request", (event, ctx) => {
    if (!usesAnthropicApi(ctx)) return;
    const payload = event.payload as { tools?: PayloadTool[] };
    let tools = payload.tools ?? [];
    for (const { tool } of searchTools) {
      // Remove any client-side tool named `tool.name`: a duplicate name makes the request invalid.
      tools = tools.filter(({ name, type }) => name !== tool.name || type?.startsWith("tool_search_tool_"));
      if (!tools.some(({ name }) => name === tool.name)) tools.push(tool);
    }
    return { ...payload, tools };
  });
}
