// Where the programs that run exported scripts are kept: Python, R, Spark and DuckDB.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const cache = process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');

export const peersPrefix = path.join(cache, 'fullrank', 'peers');
export const python = path.join(peersPrefix, 'bin', 'python');
export const rscript = path.join(peersPrefix, 'bin', 'Rscript');
export const sparkSubmit = path.join(peersPrefix, 'bin', 'spark-submit');
export const javaHome = path.join(peersPrefix, 'lib', 'jvm');
export const peersAdvice = `Python, R, Spark and DuckDB are not all in ${peersPrefix}. Put micromamba on PATH, then run \`node scripts/install-peers.mjs\`.`;

/** As conda-forge names them. */
export const peerPackages = [
  ...['python=3.12', 'pandas', 'statsmodels', 'scikit-learn', 'pyspark', 'openjdk=17', 'python-duckdb'],
  ...['postgresql', 'psycopg2', 'pytz', 'pyarrow', 'openpyxl'],
  ...[
    'r-base',
    'r-glmnet',
    'r-mass',
    'r-nnet',
    'r-sandwich',
    'r-fixest',
    'r-marginaleffects',
    'r-data.table',
    'r-jsonlite',
    'r-survival',
    'r-ordinal',
    'r-lme4',
    'r-lmertest',
    'r-readxl',
    'r-nanoparquet',
  ],
];

/** The packages that are installed. Each has a record named NAME-VERSION-BUILD.json. */
export function installedPeers() {
  const records = path.join(peersPrefix, 'conda-meta');
  return existsSync(records) ? readdirSync(records).map((file) => file.split('-').slice(0, -2).join('-')) : [];
}

export function hasPeers() {
  const installed = installedPeers();
  return peerPackages.every((wanted) => installed.includes(wanted.split('=')[0]));
}
