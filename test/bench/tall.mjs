// Tall tables: Fullrank's time and memory against fixest's. With --all, the slow peers run too.
import path from 'node:path';
import { projectRoot } from '../../scripts/project.mjs';
import { hasPeers, python, rscript } from '../../scripts/peers.mjs';
import { measure, medianRound } from './measure.mjs';
import { checkAgreement, figures, ratio } from './report.mjs';
import { runScript } from './scripts.mjs';
import { showStages } from './stages.mjs';
import { workload } from './workloads.mjs';

const inProject = (name) => path.join(projectRoot, name);
const node = process.execPath;
const fullrank = (file, formula) => [node, inProject('dist/cli.js'), 'fit', file, formula, '--json'];
const fixest = (file, target, mode) => [rscript, inProject('test/bench/peer.R'), file, target, mode];
async function showCancels(file, formula, seconds) {
  const moments = [0.2, 0.6, 0.7, 0.8, 0.9].map((share) => String(share * seconds));
  const waits = await runScript('cancel', file, formula, ...moments);
  const isLate = waits.some(({ waited }) => waited > 0.5);
  const parts = waits.map(({ stage, waited }) => `${waited.toFixed(2)} s (${stage})`);
  console.log(`  stopped after Cancel in ${parts.join(', ')} (goal: at most 0.5)${isLate ? ' MISSED' : ''}`);
}

async function againstPeer(title, { file, formula }, target, goals, ...more) {
  console.log(title);
  const [ours, peer, range] = await medianRound(
    [fullrank(file, formula(target)), ...(hasPeers() ? [fixest(file, target, 'absorbed')] : [])],
    15,
  );
  console.log(`  Fullrank ${figures(ours)}${peer ? `; fread + fixest, factors absorbed ${figures(peer)}` : ''}`);
  if (peer) {
    ratio('time', ours.seconds / peer.seconds, goals.time, range);
    ratio('memory', ours.megabytes / peer.megabytes, goals.memory);
    checkAgreement(ours, (await measure(fixest(file, target, 'levels'))).output);
  }
  await showStages(5, goals.extras ?? [], file, formula(target), ...more);
  await showCancels(file, formula(target), ours.seconds);
  return ours;
}

const levelCounts = [3, 7, 12, 30, 50, 200];
const million = workload(1_000_000, levelCounts);

const base = await againstPeer(
  '1,000,000 rows, least squares',
  million,
  'y',
  {
    time: 0.5,
    memory: 0.5,
    extras: [
      [['shares'], 0.1],
      [['notices on residuals'], 0.1],
    ],
  },
  'refits',
);
if (hasPeers() && process.argv.includes('--all')) {
  const others = {
    'pandas + scikit-learn sparse ridge': [python, inProject('test/bench/peer.py'), million.file, 'sklearn'],
    'fread + fixest, every coefficient': fixest(million.file, 'y', 'full'),
    'pandas + statsmodels': [python, inProject('test/bench/peer.py'), million.file, 'statsmodels'],
  };
  for (const [name, command] of Object.entries(others)) {
    const run = await measure(command);
    console.log(`  ${name} ${figures(run)}`);
    checkAgreement(base, run.output);
  }
}
await againstPeer('1,000,000 rows, logistic', million, 'z', { time: 0.6, memory: 0.5 });
await againstPeer('500,000 rows, a factor of 50,000 levels', workload(500_000, [5, 40, 50_000]), 'y', {
  time: 1,
  memory: 1.2,
});

console.log('10,000,000 rows, against 1,000,000');
const tenfold = workload(10_000_000, levelCounts);
const [large, small, tenfoldRange] = await medianRound(
  [tenfold, million].map(({ file, formula }) => fullrank(file, formula('y'))),
  3,
);
console.log(`  Fullrank ${figures(large)}; on 1,000,000 rows ${figures(small)}`);
ratio('time', large.seconds / small.seconds, 12, tenfoldRange);
ratio('memory', large.megabytes / small.megabytes, 10);
await showStages(1, [], tenfold.file, tenfold.formula('y'));
await showCancels(tenfold.file, tenfold.formula('y'), large.seconds);

console.log('The seven-row table, against node -e 0');
const [toy, bare, toyRange] = await medianRound(
  [fullrank(inProject('media/samples/toy.csv'), 'var3 ~ var1 + var2'), [node, '-e', '0']],
  21,
);
console.log(`  Fullrank ${Math.round(1000 * toy.seconds)} ms; Node ${Math.round(1000 * bare.seconds)} ms`);
ratio('time', toy.seconds / bare.seconds, 3, toyRange);
