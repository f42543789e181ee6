// Each race is Fullrank's command and the one that it is timed against, with the most that their ratio may be.
import path from 'node:path';
import { hasPeers, rscript } from '../../scripts/peers.mjs';
import { projectRoot } from '../../scripts/project.mjs';
import { outcomes, panel, ratings, targets } from './panels.mjs';
import { cars, census, dense, dummies, houses, survey } from './shapes.mjs';
import { asParquet, numbers, workload } from './workloads.mjs';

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

const numbersAnd = (factors) => [...numbers, factors].join(' + ');
const [everyTerm, fourFactors, fewTerms] = ['f1 + f2 + f3 + f4 + f5 + f6', 'f1 + f2 + f3 + f4', 'f1 + f2 + f3'].map(
  numbersAnd,
);
const family = (title, target, ...flags) =>
  race(
    `family: ${title} on 1,000,000 rows, against logistic`,
    () => targets(1_000_000),
    (file) => [fit(file, `${target} ~ ${everyTerm}`, ...flags), fit(file, `event ~ ${everyTerm}`)],
    2,
  );
const absorb = (file) => fit(file, 'y ~ x1 + x2 | worker + firm');
const movers = (title, isMobile, time) => [
  race(
    `absorbed: ${title}, against fixest`,
    () => panel(100_000, isMobile),
    (file) => [absorb(file), r(file, 'absorbed')],
    time,
    { memory: 1, rounds: 15 },
  ),
  race(
    `absorbed: ${title}, ten times the rows`,
    () => panel(1_000_000, isMobile),
    (file) => [absorb(file), absorb(panel(100_000, isMobile))],
    12,
    { rounds: 3 },
  ),
];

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
  family('probit', 'event', '--link', 'probit'),
  family('cloglog', 'event', '--link', 'cloglog'),
  family('successes out of trials', 'cbind(wins, trials - wins)'),
  family('quasi-Poisson', 'count', '--family', 'quasi-poisson'),
  family('negative binomial', 'count', '--family', 'negative-binomial'),
  family('gamma', 'amount', '--family', 'gamma'),
  race(
    'family: five classes on 100,000 rows, against multinom',
    () => targets(100_000),
    (file) => [fit(file, `kind ~ ${fewTerms}`), r(file, 'multinom')],
    1,
    { rounds: 3 },
  ),
  race(
    'effects: the fit of 1,000,000 rows and all its effects, against the fit',
    million,
    (file) => [fullrank('effects', file, 'y ~ . - z', '--json'), fit(file, 'y ~ . - z')],
    2,
  ),
  race(
    'effects: logistic on 50,000 rows, against marginaleffects',
    () => targets(50_000),
    (file) => [fullrank('effects', file, `event ~ ${fewTerms}`, '--json'), r(file, 'effects')],
    0.2,
    { rounds: 1 },
  ),
  race(
    'time: two lags on a panel of 1,000,000 rows, against none',
    () => panel(100_000, false),
    (file) =>
      ['y ~ x1 + x2 + lag(x1, 1:2)', 'y ~ x1 + x2'].map((formula) =>
        fit(file, formula, '--time', 'year', '--unit', 'worker'),
      ),
    1.5,
  ),
  race(
    'kind: ordinal on 200,000 rows, against clm',
    () => outcomes(200_000),
    (file) => [fit(file, `answer ~ ${fourFactors}`, '--family', 'ordinal'), r(file, 'ordinal')],
    0.5,
    { rounds: 3 },
  ),
  race(
    'kind: Cox on 200,000 rows, against coxph',
    () => outcomes(200_000),
    (file) => [fit(file, `Surv(days, ended) ~ ${fourFactors}`), r(file, 'cox')],
    0.7,
    { rounds: 3 },
  ),
  race(
    'kind: three crossed groups on 73,421 rows, against lmer',
    ratings,
    (file) => [fit(file, 'y ~ x1 + (1 | student) + (1 | lecturer) + (1 | department)'), r(file, 'mixed')],
    0.5,
    { rounds: 3 },
  ),
  race(
    'kind: 50,000 pooled levels on 1,000,000 rows, against absorbing them',
    () => workload(1_000_000, [50_000]).file,
    (file) => [fit(file, `y ~ ${numbersAnd('(1 | f1)')}`), fit(file, `y ~ ${numbers.join(' + ')} | f1`)],
    2,
  ),
  ...(hasPeers()
    ? [
        race(
          'Parquet: 1,000,000 rows, against nanoparquet and fixest',
          () => asParquet(million()),
          (file) => [fit(file, `y ~ ${everyTerm}`), r(file, 'parquet')],
          0.6,
          { memory: 1 },
        ),
      ]
    : []),
  ...movers('everyone moves', true, 1),
  ...movers('few move, and nearby', false, 0.5),
];
