// Lets `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { projectRoot } from './project.mjs';

// npm writes this file last, so an interrupted install counts as missing.
if (!existsSync(path.join(projectRoot, 'node_modules', '.package-lock.json'))) {
  const { status } = spawnSync('npm ci --include=dev', { cwd: projectRoot, shell: true, stdio: 'inherit' });
  process.exitCode = status ?? 1;
}
