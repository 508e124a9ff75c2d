// Locates the executables in the optional package that npm installs for this platform.

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/**
 * Returns the absolute path of an executable. Throws if the package for this platform is not installed.
 * @param {"ast-find" | "web-get"} name
 * @returns {string}
 */
export function getBinaryPath(name = "ast-find") {
  const platformPackage = `ast-find-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${platformPackage}/${name}${process.platform === "win32" ? ".exe" : ""}`);
  } catch (cause) {
    const help =
      platformPackage in require("./package.json").optionalDependencies
        ? "install ast-find again without omitting optional dependencies (on Linux, it requires glibc)"
        : "there is no binary for this platform; build one with Cargo";
    throw new Error(`package ${platformPackage} is not installed: ${help}`, { cause });
  }
}
