import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll } from 'vitest';

export interface Scratch {
  folder: string;
  /** Returns the file's path. */
  write(name: string, content: string | Uint8Array): string;
}

/** A temporary folder with these scripts bundled into it, for the tests of one file. */
export function useBundle(entryPoints: Record<string, string>): Scratch {
  const folder = mkdtempSync(join(tmpdir(), 'fullrank-'));
  const absWorkingDir = join(__dirname, '../..');
  beforeAll(() => build({ entryPoints, absWorkingDir, bundle: true, platform: 'node', outdir: folder }), 60_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return {
    folder,
    write(name, content) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
  };
}
