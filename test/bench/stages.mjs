// What each stage takes in one engine.
import { ratio } from './report.mjs';
import { runScript } from './scripts.mjs';

const median = (values) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];

/** `goals` lists groups of extras, with the most that each group may take of the stages together. */
export async function showStages(rounds, goals, ...args) {
  const runs = [];
  for (let round = 0; round < rounds; round++) runs.push(await runScript('warm-engine', ...args));
  const typical = (pick) => median(runs.map(pick));
  const parts = Object.keys(runs[0].stages).map(
    (name) => `${name} ${typical(({ stages }) => stages[name]).toFixed(2)} s`,
  );
  console.log(`  stages: ${parts.join(', ')}`);
  const total = (seconds) => seconds.reduce((a, b) => a + b);
  for (const [names, most] of goals) {
    const own = ({ extras }) => total(names.map((name) => extras[name]));
    ratio(
      `${names.join(' and ')}: ${Math.round(1000 * typical(own))} ms,`,
      typical((run) => own(run) / total(Object.values(run.stages))),
      most,
    );
  }
  for (const name of Object.keys(runs[0].refits)) {
    const share = typical(({ stages, refits }) => refits[name] / total(Object.values(stages)));
    ratio(`refit, ${name}: ${Math.round(1000 * typical(({ refits }) => refits[name]))} ms,`, share, 0.1);
  }
}
