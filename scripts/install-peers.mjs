// Installs Python and R from conda-forge, unless they are already there.
import { spawnSync } from 'node:child_process';
import { hasPeers, peersAdvice, peersPrefix } from './peers.mjs';

const pythonPackages = ['python=3.12', 'pandas', 'statsmodels', 'scikit-learn'];
const rPackages = ['r-base', 'r-glmnet', 'r-mass', 'r-nnet', 'r-sandwich', 'r-fixest', 'r-data.table', 'r-jsonlite'];

let isInstalled = hasPeers();
if (!isInstalled) {
  console.log(`Installing Python and R in ${peersPrefix}`);
  const options = ['--yes', '--quiet', '--prefix', peersPrefix, '--override-channels', '--channel', 'conda-forge'];
  const { status } = spawnSync('micromamba', ['create', ...options, ...pythonPackages, ...rPackages], {
    stdio: 'inherit',
  });
  isInstalled = status === 0 && hasPeers();
}
console.log(isInstalled ? `Python and R are in ${peersPrefix}` : peersAdvice);
process.exitCode = isInstalled ? 0 : 1;
