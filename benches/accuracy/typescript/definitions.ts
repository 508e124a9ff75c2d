// Prints the definition that the TypeScript checker resolves for each call in the files listed on stdin.
import path from "node:path";
import ts from "typescript";
import { findConstructorKeyword, findLastName, getCallee, readInputPaths, walkTree } from "./syntax.js";

const MAX_ALIAS_DEPTH = 8;
const root = process.cwd();
const isInProject = (file: string): boolean => file.startsWith(`${root}/`) && !file.includes("/node_modules/");
const isTypeOnly = (node: ts.Node): boolean =>
  ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isModuleDeclaration(node);

/** Returns the expression assigned to a variable, property, assignment target or default export. */
function getAssignedValue(node: ts.Node): ts.Node | undefined {
  if (ts.isExportAssignment(node)) return node.expression;
  if (ts.isBinaryExpression(node)) return node.right;
  if (ts.isPropertyAccessExpression(node) && ts.isBinaryExpression(node.parent)) return node.parent.right;
  return (node as ts.VariableDeclaration).initializer;
}

function isLocal(node: ts.Node): boolean {
  if (ts.isParameter(node)) return true;
  if (ts.isBindingElement(node)) return isLocal(node.parent.parent);
  return ts.isVariableDeclaration(node) && !ts.isSourceFile(node.parent.parent.parent) && !isInNamespace(node);
}

const isInNamespace = (node: ts.VariableDeclaration): boolean => ts.isModuleBlock(node.parent.parent.parent);

/** Returns `node`, the function or class expression assigned to it, and the constructors of that class. */
function listEquivalentNodes(node: ts.Node): ts.Node[] {
  const value = getAssignedValue(node);
  if (value && (ts.isClassExpression(value) || ts.isFunctionExpression(value)))
    return [node, ...listEquivalentNodes(value)];
  return ts.isClassLike(node) ? [node, ...node.members.filter(ts.isConstructorDeclaration)] : [node];
}

/** Returns the symbol that `node` is an alias of, as in `{ a }`, `{ b: a }`, `const b = a` or `const { a } = c`. */
function getAliasTarget(checker: ts.TypeChecker, node: ts.Node): ts.Symbol | undefined {
  if (ts.isShorthandPropertyAssignment(node)) return checker.getShorthandAssignmentValueSymbol(node);
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    return checker.getTypeAtLocation(node.parent).getProperty((node.propertyName ?? node.name).getText());
  }
  const name = findLastName(getAssignedValue(node));
  return name && checker.getSymbolAtLocation(name);
}

/** Returns the declarations that are accepted for `symbol`, or none if it is unresolved or local. */
function resolveDeclarations(checker: ts.TypeChecker, symbol?: ts.Symbol, depth = 0): ts.Node[] {
  if (!symbol || depth > MAX_ALIAS_DEPTH) return [];
  if (symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const isField = !!(symbol.flags & ts.SymbolFlags.Property);
  return (symbol.declarations ?? []).flatMap((node): ts.Node[] => {
    if (isTypeOnly(node) || ts.isSourceFile(node) || (depth === 0 && !isField && isLocal(node))) return [];
    const targets = isLocal(node) ? [] : resolveDeclarations(checker, getAliasTarget(checker, node), depth + 1);
    // A shorthand property or a destructured name is not itself a definition.
    const isShorthand = ts.isShorthandPropertyAssignment(node) && !targets.some(isLocal);
    return isShorthand || ts.isBindingElement(node) ? targets : [...listEquivalentNodes(node), ...targets];
  });
}

function getLocation(node: ts.Node): { path: string; line: number; col: number } {
  const file = node.getSourceFile();
  const keyword = ts.isConstructorDeclaration(node) ? findConstructorKeyword(node) : undefined;
  const start = (keyword ?? ts.getNameOfDeclaration(node as ts.Declaration) ?? node).getStart();
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  const col = [...file.text.slice(start - character, start)].length + 1;
  return { path: path.relative(root, file.fileName), line: line + 1, col };
}

function printRows(checker: ts.TypeChecker, file: ts.SourceFile): void {
  for (const node of walkTree(file)) {
    const name = findLastName(getCallee(node));
    const declarations = name ? resolveDeclarations(checker, checker.getSymbolAtLocation(name)) : [];
    if (!name || declarations.length === 0) continue;
    const locations = declarations.filter((each) => isInProject(each.getSourceFile().fileName)).map(getLocation);
    const definitions = locations.map((each) => [each.path, each.line]);
    const form = ts.isPropertyAccessExpression(name.parent) ? "member" : "plain";
    console.log(JSON.stringify({ ...getLocation(name), name: name.getText(), definitions, form }));
  }
}

/** Returns the outermost tsconfig.json or jsconfig.json between `root` and `file`, or "". */
function findConfig(file: string): string {
  const directories = file.split("/").map((_, index, parts) => path.join(root, ...parts.slice(0, index)));
  const candidates = directories.flatMap((directory) => [`${directory}/tsconfig.json`, `${directory}/jsconfig.json`]);
  return candidates.find(ts.sys.fileExists) ?? "";
}

function createProgram(config: string, files: string[]): ts.Program {
  const configHost = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
  const options: ts.CompilerOptions = {
    strict: true,
    ...(config ? ts.getParsedCommandLineOfConfigFile(config, {}, configHost)?.options : {}),
    allowJs: true,
    jsx: ts.JsxEmit.Preserve,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    target: ts.ScriptTarget.ESNext,
    lib: undefined,
    types: [],
  };
  const host = ts.createCompilerHost(options, true);
  host.fileExists = (file) => isInProject(file) && ts.sys.fileExists(file);
  return ts.createProgram(files, options, host);
}

const filesByConfig = new Map<string, string[]>();
for (const file of readInputPaths()) {
  const config = findConfig(file);
  if (!filesByConfig.has(config)) filesByConfig.set(config, []);
  if (isInProject(path.resolve(file))) filesByConfig.get(config)?.push(path.resolve(file));
}
for (const [config, files] of filesByConfig) {
  const program = createProgram(config, files);
  for (const file of files.map(program.getSourceFile)) if (file) printRows(program.getTypeChecker(), file);
}
