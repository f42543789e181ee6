// An ESLint rule against circles of imports. Unlike eslint-plugin-import's, it counts imports of types too.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

const imports = new Map();

function resolve(file, specifier) {
  const base = path.resolve(path.dirname(file), specifier);
  return ['.ts', '.tsx', '/index.tsx'].map((ending) => base + ending).find(existsSync);
}

function importsOf(file) {
  if (!imports.has(file)) {
    const found = [...readFileSync(file, 'utf8').matchAll(/ from '(\.[^']*)';$/gm)];
    imports.set(
      file,
      found.flatMap(([, specifier]) => resolve(file, specifier) ?? []),
    );
  }
  return imports.get(file);
}

function leadsTo(start, goal) {
  const reached = new Set([start]);
  for (const file of reached) for (const next of importsOf(file)) reached.add(next);
  return reached.has(goal);
}

export default {
  create: (context) => ({
    'ImportDeclaration[source.value=/^\\./]'(node) {
      const imported = resolve(context.filename, node.source.value);
      if (imported && leadsTo(imported, context.filename))
        context.report({ node, message: 'This import leads back to this file. Move what both need into a third.' });
    },
  }),
};
