// Runs an executable in place of this process, as far as Node allows.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { getBinaryPath } from "./binary.js";

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = process.platform === "win32" ? [] : ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Passes the arguments, the standard streams and signals to the executable, and exits with its status.
 * @param {"ast-find" | "web-get"} name
 * @returns {void}
 */
export function launchBinary(name) {
  /** @type {(error: unknown) => void} */
  const reportError = (error) => {
    console.error(`${name}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  };
  try {
    const child = spawn(getBinaryPath(name), process.argv.slice(2), { stdio: "inherit" });
    for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
    child.on("error", reportError);
    child.on("exit", (status, signal) => {
      process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
    });
  } catch (error) {
    reportError(error);
  }
}
