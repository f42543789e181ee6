// Writes fullrank.vsix from what the build left in dist/.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';

const read = (file) => readFileSync(file, 'utf8');
const anchorOf = (heading) =>
  `#${heading
    .toLowerCase()
    .replace(/[^\w\s-]/g, '')
    .replace(/\s/g, '-')}`;

/**
 * The extension's page shows no image and follows no link but from a web address. Without a repository to point to,
 * it gets the README with its picture drawn in text, and below it the pages that it links to.
 */
function selfContainedPage() {
  const files = ['README.md'];
  const pages = [];
  for (const file of files) {
    const page = read(file).replace(
      /(!?)\[([^\]]*)\]\((?!\w+:|#)([^)#]*)(#[^)]*)?\)/g,
      (_, isImage, text, relative, anchor) => {
        const target = path.posix.join(path.posix.dirname(file), relative);
        if (isImage && file !== 'README.md') return '';
        if (isImage) return `\`\`\`text\n${read(target.replace(/\.png$/, '.txt'))}\`\`\``;
        if (!target.endsWith('.md')) return text;
        if (!files.includes(target)) files.push(target);
        return `[${text}](${anchor ?? anchorOf(/^# (.*)/.exec(read(target))[1])})`;
      },
    );
    pages.push(page);
  }
  return pages.join('\n');
}

const hasRepository = 'repository' in JSON.parse(read('package.json'));
writeFileSync('dist/README.md', hasRepository ? read('README.md') : selfContainedPage());
await createVSIX({
  packagePath: 'fullrank.vsix',
  readmePath: 'dist/README.md',
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: hasRepository,
});
