// Each race is Fullrank's command and the one that it is timed against, with the most that their ratio may be.
import path from 'node:path';
import { rscript } from '../../scripts/peers.mjs';
import { projectRoot } from '../../scripts/project.mjs';
import { cars, census, dense, dummies, houses, survey } from './shapes.mjs';
import { workload } from './workloads.mjs';

const fullrank = (...args) => [process.execPath, path.join(projectRoot, 'dist/cli.js'), ...args];
const r = (file, task) => [rscript, path.join(projectRoot, 'test/bench/shapes.R'), file, task];
const fit = (file, formula = 'y ~ .', ...flags) => fullrank('fit', file, formula, '--json', ...flags);
const race = (title, table, commands, time, more) => ({ title, commands: () => commands(table()), time, ...more });

const fitAgainst =
  (task, ...flags) =>
  (file) => [fit(file, 'y ~ .', ...flags), r(file, task)];
const path50 = ['--penalty', 'lasso', '--alpha', 'cv', '--standardize'];
const encodings = (file) => [fullrank('encodings', file, 'y ~ .', '--penalty', 'ridge'), fit(file, 'y ~ .')];
const million = () => workload(1_000_000, [3, 7, 12, 30, 50, 200]).file;

export const races = [
  race('2,930 × 300 from get_dummies, against lm', dummies, fitAgainst('lm'), 3),
  race('150 × 300 numbers, against lm', () => dense(150, 300), fitAgainst('lm'), 3),
  race(
    '100 × 1,000, lasso, against glmnet',
    () => dense(100, 1000),
    fitAgainst('lasso', '--penalty', 'lasso', '--alpha', '0.1'),
    1,
  ),
  race('4,000 × 2,000 numbers, against lm', () => dense(4000, 2000), fitAgainst('lm'), 1, { memory: 1, rounds: 3 }),
  race('4,000 × 300, logistic with term tests, against glm', () => dense(4000, 300, true), fitAgainst('glm'), 3),
  race('houses, cross-validated lasso, against cv.glmnet', houses, fitAgainst('path', ...path50), 1),
  race('census, cross-validated logistic lasso, against cv.glmnet', census, fitAgainst('logistic-path', ...path50), 1, {
    rounds: 3,
  }),
  race(
    '5,000 and 1,000 levels, clustered, against fixest',
    () => workload(100_000, [5000, 1000]).file,
    (file) => [fit(file, 'y ~ . - z + f1', '--se', 'cluster:f1'), r(file, 'clustered')],
    4,
  ),
  race(
    'the scan of a survey, against cor',
    survey,
    (file) => [fullrank('check', file, '--json'), r(file, 'cor')],
    0.5,
    { rounds: 3 },
  ),
  race('32 cars, every triple, against an ordinary fit', cars, (file) => [fit(file, 'y ~ .**3'), fit(file)], 3),
  race('houses, encodings under ridge, against an ordinary fit', houses, encodings, 3),
  race('census, encodings under ridge, against an ordinary fit', census, encodings, 3),
  race(
    'predicting 1,000,000 rows, against their fit',
    million,
    (file) => [fullrank('predict', file, 'y ~ . - z', '--on', file), fit(file, 'y ~ . - z')],
    3,
  ),
];
