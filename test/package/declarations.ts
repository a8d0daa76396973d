// Reads what the entries export from emitted declarations, since TypeScript 7 has no compiler API.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseSync } from 'vite';

export interface Declaration {
  readonly name: string;
  readonly file: string;
  /** Without comments. Overloads, and a value and a type of one name, are together. */
  text: string;
  isDocumented: boolean;
  /** The types that it names: in its own file, or in the one that an `import('…')` gives. */
  readonly uses: { name: string; from?: string }[];
}

interface Link {
  readonly from: string;
  readonly name: string;
}

interface Module {
  readonly declared: Map<string, Declaration>;
  readonly imported: Map<string, Link>;
  /** With no `from`, the name is the module's own. */
  readonly exported: Map<string, { name: string; from?: string }>;
  readonly starred: string[];
}

const modules = new Map<string, Module>();

const fileOf = (importer: string, from: string) =>
  resolve(dirname(importer), from).replace(/\.(tsx?|js)$/, '.d.ts');

function moduleAt(file: string): Module {
  const module = modules.get(file) ?? parseModule(file);
  modules.set(file, module);
  return module;
}

function parseModule(file: string): Module {
  const source = readFileSync(file, 'utf8');
  const { program, comments, errors } = parseSync(file, source);
  if (errors[0]) throw new Error(`${file}: ${errors[0].message}`);
  const module: Module = {
    declared: new Map(),
    imported: new Map(),
    exported: new Map(),
    starred: [],
  };
  const textOf = ({ start, end }) =>
    comments
      .filter((comment) => comment.start >= start && comment.end <= end)
      .reduceRight(
        (text, comment) => text.slice(0, comment.start - start) + text.slice(comment.end - start),
        source.slice(start, end),
      )
      .replaceAll(/\n\s*(?=\n)/g, '')
      .replaceAll(/import\(["']\.[^)]*\)\./g, '')
      .replace(/^declare /, '');

  for (const statement of program.body) {
    if (statement.type === 'ExportAllDeclaration') module.starred.push(statement.source.value);
    for (const { type, local, imported, exported } of statement.specifiers ?? []) {
      const from = statement.source?.value;
      if (type === 'ImportSpecifier')
        module.imported.set(local.name, { from, name: imported.name });
      if (type === 'ExportSpecifier')
        module.exported.set(exported.name, { from, name: local.name });
    }
    const node = statement.declaration ?? statement;
    for (const { id } of node.declarations ?? (node.id ? [node] : [])) {
      const { name } = id;
      const declaration = module.declared.get(name) ?? {
        name,
        file,
        text: '',
        isDocumented: false,
        uses: [],
      };
      declaration.text += `${textOf(node)}\n`;
      declaration.isDocumented ||= comments.some(
        ({ value, end }) =>
          value.startsWith('*') &&
          end <= statement.start &&
          source.slice(end, statement.start).trim() === '',
      );
      declaration.uses.push(...typesNamedIn(node));
      module.declared.set(name, declaration);
      if (statement.type === 'ExportNamedDeclaration') module.exported.set(name, { name });
    }
  }
  return module;
}

function typesNamedIn(node): Declaration['uses'] {
  if (typeof node !== 'object' || node === null) return [];
  let named =
    node.typeName ?? node.exprName ?? node.superClass ?? node.qualifier ?? node.expression;
  while (named?.left) named = named.left;
  const own = named?.name ? [{ name: named.name, from: node.qualifier && node.source.value }] : [];
  return [...own, ...Object.values(node).flatMap(typesNamedIn)];
}

/** Follows a name to where it is declared. What other packages declare is not found. */
function find(
  file: string,
  { name, from }: { name: string; from?: string },
): Declaration | undefined {
  if (from !== undefined) {
    return from.startsWith('.') ? exportsOf(fileOf(file, from)).get(name) : undefined;
  }
  const { declared, imported } = moduleAt(file);
  const link = imported.get(name);
  return declared.get(name) ?? (link && find(file, link));
}

/** A declaration file's exports, by the names that users import. */
export function exportsOf(file: string): Map<string, Declaration | undefined> {
  const { exported, starred } = moduleAt(file);
  return new Map([
    ...starred.flatMap((from) => [...exportsOf(fileOf(file, from))]),
    ...[...exported].map(([name, link]) => [name, find(file, link)] as const),
  ]);
}

/** What `roots` are made of, directly or not, leaving out `known` and all that only they reach. */
export function reachedFrom(roots: Declaration[], known: Set<Declaration>): Declaration[] {
  const reached = new Set(roots);
  for (const { file, uses } of reached) {
    for (const use of uses) {
      const declaration = find(file, use);
      if (declaration && !known.has(declaration)) reached.add(declaration);
    }
  }
  return [...reached].filter((declaration) => !roots.includes(declaration));
}
