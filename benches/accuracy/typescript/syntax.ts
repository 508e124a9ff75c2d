// Functions shared by the two oracles for TypeScript and JavaScript.
import { readFileSync } from "node:fs";
import ts from "typescript";

export function readInputPaths(): string[] {
  return readFileSync(0, "utf8").split("\n").filter(Boolean);
}

/** Yields every node of `file`, without recursion. */
export function* walkTree(file: ts.SourceFile): Generator<ts.Node> {
  const pending: ts.Node[] = [file];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    node.forEachChild((child) => void pending.push(child));
  }
}

export function getCallee(node: ts.Node): ts.Node | undefined {
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  return ts.isCallExpression(node) || ts.isNewExpression(node) ? node.expression : undefined;
}

/** Returns the last identifier of an expression such as `a.b!` or `f<T>`. */
export function findLastName(node?: ts.Node): ts.Node | undefined {
  if (!node || ts.isIdentifier(node) || node.kind === ts.SyntaxKind.SuperKeyword) return node;
  if (ts.isPropertyAccessExpression(node)) return node.name;
  const isWrapper = ts.isNonNullExpression(node) || ts.isExpressionWithTypeArguments(node);
  return isWrapper ? findLastName(node.expression) : undefined;
}

export function findConstructorKeyword(node: ts.ConstructorDeclaration): ts.Node | undefined {
  return node.getChildren().find((child) => child.kind === ts.SyntaxKind.ConstructorKeyword);
}
