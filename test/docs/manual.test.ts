// `npm run docs` writes the output of the examples anew.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogue } from '../../src/core/base/notice';
import { refusalCodes } from '../../src/core/base/refusal-codes';
import { useBundle } from '../engine/bundle';

const scratch = useBundle({ cli: 'src/cli/main.ts' });
const root = join(import.meta.dirname, '../..');
const inDocs = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.md'),
);
const pages = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...inDocs.map((name) => join('docs', name))];
const textOf = (page: string) => readFileSync(join(root, page), 'utf8');

/** What a command prints in the folder of samples. It may end in head or tail. */
function outputOf(command: string): string {
  const [, own, end, count] = /^fullrank (.*?)(?: \| (head|tail) -n (\d+))?$/.exec(command)!;
  const words = own.match(/"[^"]*"|\S+/g)!.map((word) => word.replace(/^"|"$/g, ''));
  const { stdout, stderr } = spawnSync(process.execPath, [join(scratch.folder, 'cli.js'), ...words], {
    cwd: join(root, 'media/samples'),
    encoding: 'utf8',
  });
  const linesOf = (text: string) => text.split('\n').slice(0, -1);
  const shown = end === 'head' ? linesOf(stdout).slice(0, +count) : linesOf(stdout).slice(end ? -count : 0);
  return [...shown, ...linesOf(stderr)].join('\n').replace(/^\n+|\n+$/g, '');
}

test.each(pages.filter((page) => textOf(page).includes('```console')))(
  '%s shows what its commands print',
  async (page) => {
    const fresh = textOf(page).replace(/^(`{3,})console\n\$ (.*)\n[^]*?^\1$/gm, (_, __, command: string) => {
      const output = outputOf(command);
      const fence = output.includes('```') ? '````' : '```';
      return `${fence}console\n$ ${command}\n${output}\n${fence}`;
    });
    await expect(fresh).toMatchFileSnapshot(join(root, page));
  },
);

test.each(pages)('the links of %s lead somewhere', (page) => {
  const links = [
    ...textOf(page)
      .replace(/^(`{3,})[^]*?^\1$/gm, '')
      .matchAll(/\]\(([^)#]*)(?:#([^)]*))?\)/g),
  ];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(root, target))) return true;
    return anchor && !new RegExp(`^#+ ${anchor.replaceAll('-', '[ -]')}$`, 'im').test(textOf(target));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

const [notices, refusals] = textOf('docs/findings.md').split('## Refusals');

test('the table of notices is the catalogue, in its order', () => {
  const rows = [...notices.matchAll(/^\| \[`(.*?)`\]\((.*?)\.md\) +\| (\w+)/gm)];
  expect(rows.map(([, code, page, severity]) => [code, [severity, page]])).toEqual(Object.entries(catalogue));
});

test('the table of refusals has each of them once', () => {
  const codes = refusals.match(/^\|.*?\|/gm)!.flatMap((cell) => cell.match(/(?<=`)[a-z-]+(?=`)/g) ?? []);
  expect(codes.toSorted()).toEqual(refusalCodes.toSorted());
});
