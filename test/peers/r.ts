import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rscript } from '../../scripts/peers.mjs';

/** Gives jobs to an R script of this folder, and returns its answer to each. */
export function askR<Answer>(script: string, jobs: object[]): Answer[] {
  const folder = mkdtempSync(join(tmpdir(), 'fullrank-'));
  try {
    writeFileSync(join(folder, 'jobs.json'), JSON.stringify(jobs));
    const inputs = [fileURLToPath(new URL(script, import.meta.url)), join(folder, 'jobs.json')];
    return JSON.parse(execFileSync(rscript, inputs, { encoding: 'utf8', maxBuffer: 2 ** 28 }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
