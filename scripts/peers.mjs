// Where the Python and R that run exported scripts are kept.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const cache = process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');

export const peersPrefix = path.join(cache, 'fullrank', 'peers');
export const python = path.join(peersPrefix, 'bin', 'python');
export const rscript = path.join(peersPrefix, 'bin', 'Rscript');
export const peersAdvice = `Python and R are not in ${peersPrefix}. Put micromamba on PATH, then run \`node scripts/install-peers.mjs\`.`;

export function hasPeers() {
  return existsSync(python) && existsSync(rscript);
}
