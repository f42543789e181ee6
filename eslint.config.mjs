import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The stages of the core. Each may import only those before it. */
const stages = ['model', 'linalg', 'table', 'formula', 'design', 'rank', 'fit', 'report', 'export'];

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
const computation = folders(['core/(linalg|table|design|rank|fit)'], 'Parsing and fitting happen in the engine.', true);
const hosts = folders(['engine', 'extension', 'cli'], 'Talk to other runtimes through src/protocol.');

export default defineConfig(
  { ignores: ['dist', '.vscode-test', '.test-output'] },
  js.configs.recommended,
  { files: ['**/*.{mjs,cjs,js}'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: 'error',
    },
  },
  stages.map((stage, index) =>
    forbid(
      [`src/core/${stage}/**`],
      vscode,
      node,
      folders(
        [...stages.slice(index + 1), 'engine', 'protocol', 'extension', 'cli'],
        'A stage imports only earlier stages.',
      ),
    ),
  ),
  {
    files: ['src/core/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'console', 'setTimeout', 'performance'] },
  },
  forbid(['src/protocol/**'], vscode, node, hosts),
  forbid(['src/engine/**'], vscode, folders(['extension', 'cli'], 'The engine knows nothing of its callers.')),
  forbid(['src/cli/**'], vscode, folders(['extension'], 'The command line runs without the editor.')),
  forbid(['src/extension/**'], computation, folders(['engine', 'cli'], 'The engine runs in a worker.')),
  forbid(['webview/**/*.{ts,tsx}'], vscode, node, computation, hosts, toolkit),
  forbid(['webview/controls/**/*.{ts,tsx}'], vscode, node, computation, hosts),
);
