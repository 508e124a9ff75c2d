// Reads a JSON array of sources and prints the tree of each without parentheses, or null for a syntax error.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";

const ts = createRequire(`${process.cwd()}/`)("typescript");
const isTsx = process.argv[2] === "tsx";
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"' };

const decodeEntities = (text) =>
  text.replace(/&(?:#(\d+)|(amp|lt|gt|quot));/g, (_, code, name) => ENTITIES[name] ?? String.fromCodePoint(code));

function formatNode(node) {
  if (ts.isParenthesizedExpression(node)) return formatNode(node.expression);
  if (ts.isJsxExpression(node) && node.expression && !node.dotDotDotToken) return formatNode(node.expression);
  if (ts.isJsxText(node)) return JSON.stringify(decodeEntities(node.text));
  if (ts.isStringLiteralLike(node)) {
    return JSON.stringify(ts.isJsxAttribute(node.parent) ? decodeEntities(node.text) : node.text);
  }
  // `${v}text` has the value of `${v}` + "text".
  if (ts.isTemplateExpression(node) && node.templateSpans[0].literal.text) {
    const [{ expression, literal }] = node.templateSpans;
    return `(BinaryExpression (template ${formatNode(expression)}) (PlusToken) ${JSON.stringify(literal.text)})`;
  }
  if (ts.isTemplateExpression(node)) return `(template ${formatNode(node.templateSpans[0].expression)})`;
  const parts = [ts.SyntaxKind[node.kind], node.text, node.operator, ts.isOptionalChain(node) ? "chain" : undefined];
  if (ts.isSourceFile(node)) parts.length = 1;
  const isExportModifier = ({ kind }) => kind === ts.SyntaxKind.ExportKeyword || kind === ts.SyntaxKind.DefaultKeyword;
  ts.forEachChild(node, (child) => {
    if (!isExportModifier(child) && !(ts.isSourceFile(node) && ts.isEmptyStatement(child))) parts.push(formatNode(child));
  });
  // An anonymous default export means the same as a declaration and as an expression.
  if (node.modifiers?.some(isExportModifier) && !node.name) {
    parts[0] = parts[0].replace("Declaration", "Expression");
    return `(ExportAssignment (${parts.filter((part) => part !== undefined).join(" ")}))`;
  }
  return `(${parts.filter((part) => part !== undefined).join(" ")})`;
}

function formatSource(source) {
  const file = ts.createSourceFile(isTsx ? "a.tsx" : "a.js", source, ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length > 0) return null;
  // TypeScript's parser leaves some errors to its checker, so V8 parses the JavaScript too.
  const compilerOptions = { target: "esnext", module: "esnext", jsx: "react" };
  const script = isTsx ? ts.transpileModule(source, { fileName: "a.tsx", compilerOptions }).outputText : source;
  try {
    new Script(script.replace(/^export default/m, "v ="));
  } catch {
    return null;
  }
  return formatNode(file);
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(formatSource)));
