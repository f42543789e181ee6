import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import noImportCircles from './scripts/no-import-circles.mjs';

/** The stages of the core. Each may import only those before it. */
const stages = [
  'base',
  'model',
  'linalg',
  'table',
  'formula',
  'family',
  'design',
  'rank',
  'solve',
  'inference',
  'findings',
  'report',
  'edits',
  'estimators',
  'analysis',
  'export',
];
/** The two values that cross every border. Any stage may name their types. */
const values = ['model', 'report'];
/** All that a view may have of the core. */
const light = ['base', 'formula', 'edits', ...values];
const heavy = stages.filter((stage) => !light.includes(stage));

const forbid = (files, ...patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const folders = (names, message, allowTypeImports = false) => ({
  regex: `(^|/)\\.\\./(src/)?(${names.join('|')})/`,
  message,
  allowTypeImports,
});
const vscode = { regex: '^vscode$', message: 'Only src/extension imports vscode.' };
const node = { regex: '^node:', message: 'This code runs without Node.' };
const toolkit = { regex: '^@vscode/webview-ui-toolkit', message: 'Only webview/controls imports the toolkit.' };
const computation = folders([`core/(${heavy.join('|')})`], 'Parsing and fitting happen in the engine.');
const kinds = {
  regex: '/estimators/[^/]+/',
  message: 'Outside estimators/, a model is a Fit, and its kind is asked by whyNot.',
};
const hosts = folders(['engine', 'extension', 'cli'], 'Talk to other runtimes through src/protocol.');

export default defineConfig(
  { ignores: ['dist', '.build', '.start', '.vscode-test', '.test-output'] },
  js.configs.recommended,
  { files: ['**/*.{mjs,cjs,js}'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { own: { rules: { 'no-import-circles': noImportCircles } } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: 'error',
      'own/no-import-circles': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'VariableDeclarator[id.type="ArrayPattern"][init.type="ArrayExpression"]',
          message: 'One declaration to a line.',
        },
      ],
    },
  },
  stages.map((stage, index) => {
    const later = [...stages.slice(index + 1), 'engine', 'protocol', 'extension', 'cli'];
    const barred = light.includes(stage) ? [...later, ...heavy] : later;
    const message = 'A stage imports only earlier stages, and one that views import only others of its kind.';
    return forbid(
      [`src/core/${stage}/**`],
      vscode,
      node,
      kinds,
      folders(
        barred.filter((name) => !values.includes(name)),
        message,
      ),
      folders(['$^', ...barred.filter((name) => values.includes(name))], message, true),
    );
  }),
  {
    files: ['src/core/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'console', 'setTimeout', 'performance'] },
  },
  forbid(['src/protocol/**'], vscode, node, computation, hosts),
  forbid(['src/engine/**'], vscode, folders(['extension', 'cli'], 'The engine knows nothing of its callers.')),
  forbid(['src/cli/**'], vscode, folders(['extension'], 'The command line runs without the editor.')),
  forbid(['src/extension/**'], computation, folders(['engine', 'cli'], 'The engine runs in a worker.')),
  forbid(['webview/**/*.{ts,tsx}'], vscode, node, computation, hosts, toolkit),
  forbid(['webview/controls/**/*.{ts,tsx}'], vscode, node, computation, hosts),
);
