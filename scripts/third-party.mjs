// The licences of the packages that the bundles hold.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** `metafiles` are esbuild's. Packages with the same licence text share it. */
export function thirdPartyNotices(metafiles) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.entries(output.inputs));
  const folders = inputs.flatMap(
    ([file, { bytesInOutput }]) => (bytesInOutput > 0 && /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]) || [],
  );
  const byText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    if (files.length === 0 && !license) throw new Error(`${name} states no licence.`);
    const text =
      files.map((file) => readFileSync(path.join(folder, file), 'utf8').trim()).join('\n\n') ||
      `Licensed under ${license}.`;
    byText.set(text, [...(byText.get(text) ?? []), `${name} ${version}`]);
  }
  const sections = [...byText].map(([text, packages]) => `${packages.join('\n')}\n\n${text}\n`);
  return ['Fullrank includes the following packages.\n', ...sections].join(`\n${'-'.repeat(80)}\n\n`);
}
