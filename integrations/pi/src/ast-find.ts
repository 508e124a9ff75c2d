// Package entry point: locates the binary and registers each feature not listed in `AST_FIND_PI_DISABLE`.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { connectBinary } from "./binary.ts";
import { ChangeTracker } from "./changes.ts";
import { registerContext } from "./context.ts";
import { registerEdit } from "./edit.ts";
import { registerToolSearch } from "./tool-search.ts";
import { registerTools } from "./tools.ts";

const FEATURES = ["search", "context", "edit", "tool-search"] as const;

export default async function registerAstFind(pi: ExtensionAPI): Promise<void> {
  const warnings: string[] = [];
  const disabledFeatures: string[] = (process.env.AST_FIND_PI_DISABLE ?? "").toLowerCase().match(/[^\s,]+/g) ?? [];
  const isEnabled = (feature: (typeof FEATURES)[number]) => !disabledFeatures.includes(feature);
  for (const name of disabledFeatures.filter((name) => !FEATURES.some((feature) => feature === name))) {
    warnings.push(`Unknown feature "${name}" in AST_FIND_PI_DISABLE; expected one of ${FEATURES.join(", ")}.`);
  }

  if (isEnabled("tool-search")) registerToolSearch(pi, (warning) => warnings.push(warning));
  if (isEnabled("search") || isEnabled("context") || isEnabled("edit")) {
    const binary = await connectBinary();
    pi.on("session_shutdown", () => binary.closeServers());
    const tracker = new ChangeTracker(binary);
    if (isEnabled("search")) registerTools(pi, binary, tracker);
    // If the binary is unavailable, pi's built-in `edit` and `grep` tools stay unmodified.
    if (binary.errorMessage) warnings.push(binary.errorMessage);
    else {
      if (isEnabled("search") || isEnabled("edit")) tracker.trackBuiltinTools(pi);
      if (isEnabled("context")) registerContext(pi, binary);
      if (isEnabled("edit")) registerEdit(pi, binary, tracker);
    }
  }

  pi.on("session_start", (_event, ctx) => {
    for (const warning of warnings.splice(0)) {
      if (ctx.hasUI) ctx.ui.notify(warning, "warning");
      else console.error(warning);
    }
  });
}
