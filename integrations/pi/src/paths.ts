// Interprets the paths in tool arguments as pi's built-in tools do.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** Expands a leading `~` or a `file://` URL in `path`. */
export function expandPath(path: string): string {
  if (path === "~" || path.startsWith("~/")) return join(homedir(), path.slice(1));
  return path.startsWith("file://") ? fileURLToPath(path) : path;
}

/** The differences between what a model types and how macOS names files, in the order that pi's `read` tries them. */
const SPELLING_RULES: ((path: string) => string)[] = [
  (path) => path,
  (path) => path.replace(/ (?=[AP]M\.)/gi, "\u202f"),
  (path) => path.normalize("NFD"),
  (path) => path.replaceAll("'", "\u2019"),
  (path) => path.normalize("NFD").replaceAll("'", "\u2019"),
];

/** Returns the expanded form of the first spelling of `path` that exists in `cwd`, or else of `path` itself. */
export function findExistingPath(path: string, cwd: string): string {
  const written = path.startsWith("file://") ? fileURLToPath(path) : path;
  const withPlainSpaces = written.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ");
  const spellings = [written, withPlainSpaces].flatMap((base) => SPELLING_RULES.map((rule) => expandPath(rule(base))));
  return spellings.find((spelling) => existsSync(resolve(cwd, spelling))) ?? expandPath(path);
}
