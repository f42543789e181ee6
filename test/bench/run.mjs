// npm run bench [-- WORD] [-- --all]. With a word, only the races whose title has it; "tall" is the million rows and kin.
import { cpus } from 'node:os';
import { hasPeers, peersAdvice } from '../../scripts/peers.mjs';
import { measure, medianRound } from './measure.mjs';
import { races } from './races.mjs';
import { checkAgreement, figures, ratio } from './report.mjs';
import { runScript } from './scripts.mjs';
import { houses } from './shapes.mjs';
import { showStages } from './stages.mjs';

const [word = ''] = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
if (!hasPeers()) console.log(peersAdvice);
if (word === '' || word === 'tall') await import('./tall.mjs');

if ('false findings'.includes(word)) {
  console.log('False findings, in 1,000 tables of each world');
  console.log((await runScript('false-findings')).join('\n'));
}

if ('score and shares'.includes(word)) {
  console.log('The houses: score and shares, against the fit');
  await showStages(5, [[['held-out score', 'shares'], 1]], houses(), 'y ~ .');
}

for (const { title, commands, time, memory, rounds = 5 } of races.filter((race) => race.title.includes(word))) {
  console.log(title);
  const [own, other] = commands();
  const isAgainstPeer = other[0] !== process.execPath;
  if (isAgainstPeer && !hasPeers()) {
    console.log(`  Fullrank ${figures(await measure(own))}`);
    continue;
  }
  const [ours, theirs, range] = await medianRound([own, other], rounds);
  console.log(`  Fullrank ${figures(ours)}; against ${figures(theirs)}`);
  ratio('time', ours.seconds / theirs.seconds, time, range);
  if (memory) ratio('memory', ours.megabytes / theirs.megabytes, memory);
  if (isAgainstPeer) checkAgreement(ours, theirs.output);
}
