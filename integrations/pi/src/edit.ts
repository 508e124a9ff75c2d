// The `edit` tool, which overrides pi's built-in tool of the same name.

import { readFile, realpath } from "node:fs/promises";
import { relative, resolve } from "node:path";
import {
  type EditToolDetails,
  type ExtensionAPI,
  generateDiffString,
  generateUnifiedPatch,
} from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Binary } from "./binary.ts";
import type { ChangeTracker } from "./changes.ts";
import { findExistingPath } from "./paths.ts";
import { checkEditPermission, isPermissionCheck } from "./permissions.ts";

interface EditParams {
  path?: string;
  edits?: object[];
  patch?: string;
  dry_run?: boolean;
}

const EDIT_FIELDS = ["oldText", "newText", "replaceAll"];

/** Normalizes the argument formats that pi's built-in `edit` accepts to an `edits` array, before schema validation. */
function prepareArguments(input: unknown): EditParams {
  const { edits, oldText, newText, replaceAll, ...rest } = input as Record<string, unknown>;
  const editList = [typeof edits === "string" ? JSON.parse(edits) : (edits ?? [])].flat();
  if (oldText !== undefined || newText !== undefined) editList.push({ oldText, newText, replaceAll });
  // Extensions that guard `edit` assume that both fields are present. The binary ignores their empty values.
  return { ...(rest.patch ? { path: "" } : {}), ...rest, edits: editList };
}

/** Reads `path` for diff display, with LF line endings and no BOM. Returns "" if the file is missing or unreadable. */
async function readNormalizedText(path: string): Promise<string> {
  const text = await readFile(path, "utf8").catch(() => "");
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

async function readFileTexts(files: string[]): Promise<string[]> {
  const contents = [];
  for (const file of files) contents.push(await readNormalizedText(file));
  return contents;
}

function buildEditDetails(displayPaths: string[], oldTexts: string[], newTexts: string[]): EditToolDetails {
  const fileDiffs = displayPaths.map((name, index) => {
    const [oldText, newText] = [oldTexts[index] ?? "", newTexts[index] ?? ""];
    return { name, ...generateDiffString(oldText, newText), patch: generateUnifiedPatch(name, oldText, newText) };
  });
  return {
    diff: fileDiffs.map(({ name, diff }) => (fileDiffs.length > 1 ? `${name}\n${diff}` : diff)).join("\n\n"),
    patch: fileDiffs.map(({ patch }) => patch).join(""),
    firstChangedLine: fileDiffs[0]?.firstChangedLine,
  };
}

export function registerEdit(pi: ExtensionAPI, binary: Binary, tracker: ChangeTracker): void {
  const { description, inputSchema, annotations } = binary.getDefinition("edit");
  pi.registerTool({
    name: "edit",
    label: "edit",
    description,
    promptSnippet: "Replace text in one or more files, all or nothing",
    promptGuidelines: [
      "Use edit for targeted changes, with all the changes to a file in one call.",
      "Each oldText is matched against the original file: keep it short, unique and non-overlapping.",
    ],
    parameters: Type.Unsafe<EditParams>(inputSchema),
    annotations,
    renderShell: "self",
    prepareArguments,
    async execute(callId, params, signal, _onUpdate, ctx) {
      if (isPermissionCheck(callId)) return { content: [{ type: "text", text: "allowed" }], details: undefined };
      // Only the binary parses patches, so `listFiles` uses a dry run unless `params.path` is the only target.
      const hasOtherFields = (edit: object) => Object.keys(edit).some((key) => !EDIT_FIELDS.includes(key));
      const singlePath = params.patch || params.edits?.some(hasOtherFields) ? undefined : params.path;
      const { cwd } = ctx;
      const args = { ...params, path: params.path && findExistingPath(params.path, cwd) };
      const options = { cwd, signal };
      const listFiles = async () => {
        if (singlePath) return [resolve(cwd, findExistingPath(singlePath, cwd))];
        const { files } = await binary.callTool("edit", { arguments: { ...args, dry_run: true } }, options);
        // pi's extensions have already approved `params.path`.
        const approvedPath = args.path && (await realpath(resolve(cwd, args.path)).catch(() => undefined));
        const paths = [...new Set(files)];
        const uncheckedPaths = paths.filter((path) => path !== approvedPath);
        if (!params.dry_run) await checkEditPermission(callId, uncheckedPaths, ctx);
        return paths;
      };
      return tracker.withFileLocks(listFiles, async (paths) => {
        const oldTexts = await readFileTexts(paths);
        const { text } = await tracker.callWithStaleCheck("edit", args, options, singlePath ? undefined : paths);
        const displayPaths = paths.map((path) => singlePath ?? relative(cwd, path));
        return {
          content: [{ type: "text", text }],
          details: buildEditDetails(displayPaths, oldTexts, await readFileTexts(paths)),
        };
      });
    },
  });
}
