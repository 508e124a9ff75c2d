// Prints the imports between the files below the working directory, as the TypeScript compiler resolves them.

const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const optionsByConfig = new Map();

function loadOptions(file) {
  const config = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  if (!optionsByConfig.has(config)) {
    const json = config ? ts.readConfigFile(config, ts.sys.readFile).config : {};
    const host = { ...ts.sys, readDirectory: () => [] };
    const { options } = ts.parseJsonConfigFileContent(json, host, path.dirname(config ?? file), undefined, config);
    optionsByConfig.set(config, { moduleResolution: ts.ModuleResolutionKind.Bundler, ...options, allowJs: true });
  }
  return optionsByConfig.get(config);
}

for (const file of ts.sys.readDirectory(process.cwd(), [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs"], ["**/node_modules"])) {
  const options = loadOptions(file);
  // A program of one file collects its imports as the compiler does, with those in types and in JSDoc.
  const program = ts.createProgram([file], { ...options, noResolve: true, noLib: true, types: [] });
  const { imports, referencedFiles } = program.getSourceFile(file);
  const resolve = ({ text }) => ts.resolveModuleName(text, file, options, ts.sys).resolvedModule?.resolvedFileName;
  const referenced = referencedFiles.map(({ fileName }) => path.resolve(path.dirname(file), fileName));
  for (const target of new Set([...imports.map(resolve), ...referenced.filter(fs.existsSync)])) {
    if (target && target !== file && !target.includes("node_modules")) {
      console.log(JSON.stringify({ from: path.relative(".", file), to: path.relative(".", target) }));
    }
  }
}
