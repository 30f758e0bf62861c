import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";

const entry = resolve("lib/runtime/index.ts");

/** Where a source's declarations go. npm never packs a folder named node_modules. */
const declarationFile = (source: string) =>
  join("dist/runtime/types", relative(".", source))
    .replaceAll("node_modules", "vendor")
    .replace(/(?:\.d)?\.([cm]?ts)$/, ".d.$1");

/**
 * Writes the declarations that the SDK's entry reaches, those of bundled packages included, with every import made
 * relative: the package has no dependencies, and its users have no `@/` alias.
 */
export function writeRuntimeTypes(): void {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, resolve("."));
  const emit = { noEmit: false, noCheck: true, incremental: false, declaration: true, emitDeclarationOnly: true };
  const program = ts.createProgram([entry], { ...options, ...emit });

  const reached = new Set([entry]);
  for (const source of reached) {
    const target = declarationFile(source);
    let text = declarationsOf(program, source);
    for (const { text: specifier, pos } of specifiersIn(text).reverse()) {
      if (isBuiltin(specifier)) continue;
      const imported = ts.resolveModuleName(specifier, source, options, ts.sys).resolvedModule?.resolvedFileName;
      if (!imported) throw new Error(`${source} imports ${specifier}, which has no types.`);
      reached.add(imported);
      const path = relative(dirname(target), declarationFile(imported)).replace(/\.d\.([cm]?)ts$/, ".$1js");
      text = text.slice(0, pos) + text.slice(pos).replace(specifier, path.startsWith(".") ? path : `./${path}`);
    }
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
  }
}

function declarationsOf(program: ts.Program, source: string): string {
  if (/\.d\.[cm]?ts$/.test(source)) return readFileSync(source, "utf8");
  let declarations = "";
  const { diagnostics } = program.emit(program.getSourceFile(source), (_name, text) => {
    declarations = text;
  });
  if (diagnostics[0]) throw new Error(`${source}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText, " ")}`);
  return declarations;
}

function specifiersIn(declarations: string): ts.StringLiteral[] {
  const found: ts.StringLiteral[] = [];
  const visit = (node: ts.Node): void => {
    const specifier = specifierOf(node);
    if (specifier && ts.isStringLiteral(specifier)) found.push(specifier);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("file.d.ts", declarations, ts.ScriptTarget.Latest, true));
  return found;
}

function specifierOf(node: ts.Node): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  return ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument) ? node.argument.literal : undefined;
}
