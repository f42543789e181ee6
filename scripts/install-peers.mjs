// Installs Python, R, Spark and DuckDB from conda-forge, unless they are already there.
import { spawnSync } from 'node:child_process';
import { hasPeers, installedPeers, peerPackages, peersAdvice, peersPrefix } from './peers.mjs';

let isInstalled = hasPeers();
if (!isInstalled) {
  console.log(`Installing Python, R, Spark and DuckDB in ${peersPrefix}`);
  const command = installedPeers().length > 0 ? 'install' : 'create';
  const options = ['--yes', '--quiet', '--prefix', peersPrefix, '--override-channels', '--channel', 'conda-forge'];
  const { status } = spawnSync('micromamba', [command, ...options, ...peerPackages], { stdio: 'inherit' });
  isInstalled = status === 0 && hasPeers();
}
console.log(isInstalled ? `Python, R, Spark and DuckDB are in ${peersPrefix}` : peersAdvice);
process.exitCode = isInstalled ? 0 : 1;
