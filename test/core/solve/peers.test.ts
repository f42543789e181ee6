import { describe, expect, test } from 'vitest';
import type { Choices } from '../oracle/data';
import { madeUp } from '../oracle/made-up';
import { estimatesOf, expectClose, fitData, paths } from '../oracle/run';

/** From lm and glm, with car's Anova and vif, and sandwich's vcovHC and vcovCL(type = "HC1"). */
const fromR: {
  choices: Choices;
  estimates: number[];
  errors: number[];
  tests: number[];
  vifs: number[];
  deviance: number;
}[] = [
  {
    choices: { formula: 'y ~ a * b * x', family: 'gaussian' },
    estimates: [
      3.0666666667, 1.6882882883, 1.8877192982, -0.5961352657, 0.0375, -0.19075002307, -2.0356528344, 0.52195945946,
      0.42697368421, 0.42143719807, -0.53924208568, -0.13769024171,
    ],
    errors: [
      1.0902387137, 1.8012808186, 1.6015360812, 1.5474066334, 0.6676321366, 2.392407086, 2.3199960584, 0.73627936351,
      0.70189165704, 0.71738288474, 0.82043757959, 0.77435594266,
    ],
    tests: [1.1605810012, 1.6924629161, 26.670244258, 0.30192303656, 0.48287473188, 0.5822725894, 0.39886963938],
    vifs: [6.520625889, 3.0217391304, 43.875, 11.831285104, 125.49281169, 32.977958937, 80.566728966],
    deviance: 171.16134521,
  },
  {
    choices: { formula: 'y ~ a + b + x + a:b', family: 'gaussian', se: 'hc3', weights: 'w' },
    estimates: [2.1763791903, 3.459324582, 2.5539242031, 0.094042905574, 0.58344971582, -1.754023908, -1.8399636057],
    errors: [1.2891734215, 2.2395515074, 2.5335748, 1.7127883884, 0.1574057163, 2.5828535788, 3.2015020614],
    tests: [1.9862125548, 0.67494748827, 13.739339822, 0.30741593086],
    vifs: [5.6829550504, 3.7876058432, 1.1005443932, 11.537232991],
    deviance: 302.82996124,
  },
  {
    choices: { formula: 'y ~ b * x + offset(z)', family: 'gaussian', se: 'hc1', weights: 'w' },
    estimates: [-0.55530031612, -2.6108595279, 0.49955742887, 0.14583243468],
    errors: [1.3091161838, 1.7696891346, 0.26787976849, 0.33663990694],
    tests: [2.4317109906, 13.310706644, 0.18766230946],
    vifs: [1.2055601939, 3.1577527249, 3.1938469904],
    deviance: 761.65770477,
  },
  {
    choices: { formula: 'y ~ a + x', family: 'gaussian', se: 'cluster:firm', weights: 'w' },
    estimates: [2.2367605019, 2.4886874885, 1.4390484497, 0.60040215081],
    errors: [0.71980816071, 1.0620544514, 1.3299497307, 0.12043097635],
    tests: [2.7708944713, 24.854673599],
    vifs: [1.0659741953, 1.0659741953],
    deviance: 331.56988177,
  },
  {
    choices: { formula: 'yes ~ b * x + a', family: 'binomial' },
    estimates: [-0.51027601517, 0.21787495286, 0.26016304996, -1.4945015562, 0.23776656778, 0.00055696691302],
    errors: [0.74520817556, 0.85513137444, 0.16562641697, 1.0601377128, 0.95827072848, 0.20373309271],
    tests: [0.07583353155, 7.7551791532, 3.3856164548, 7.4728996466e-6],
    vifs: [1.1594238637, 2.8245318782, 1.2436444022, 2.6430647128],
    deviance: 38.218321947,
  },
  {
    choices: { formula: 'yes ~ a + x + offset(log(w))', family: 'binomial', se: 'hc3' },
    estimates: [-0.5058392409, -1.8891108215, -0.14173819167, 0.27943616808],
    errors: [0.77648234499, 1.2156775633, 1.1290035082, 0.12144795769],
    tests: [2.5988116801, 5.2940105502],
    vifs: [1.1847146119, 1.1847146119],
    deviance: 41.365842077,
  },
  {
    choices: { formula: 'yes ~ b + x', family: 'binomial', se: 'cluster:firm' },
    estimates: [-0.86425657509, 0.23159904247, 0.21933672739],
    errors: [0.51767949627, 0.67945704281, 0.074068666508],
    tests: [0.11618485218, 8.7690726221],
    vifs: [1.0000214166, 1.0000214166],
    deviance: 41.730731093,
  },
  {
    choices: { formula: 'count ~ a * x + offset(log(w))', family: 'poisson' },
    estimates: [0.30494613768, -0.20468595788, 0.24489606963, 0.12524581403, 0.055835226457, -0.00092209753385],
    errors: [0.22518101954, 0.35537650995, 0.30139276123, 0.068638836597, 0.084475324568, 0.073835748031],
    tests: [0.91401008958, 42.31374167, 1.0788119542],
    vifs: [3.7046944489, 11.069612881, 33.091714795],
    deviance: 101.4233661,
  },
  {
    choices: { formula: 'count ~ a + z', family: 'poisson', se: 'hc1', weights: 'w' },
    estimates: [-0.016387929925, 0.8230908584, 1.1580659285, 0.064805031659],
    errors: [0.64414873348, 0.50683503645, 0.54104521669, 0.075520274394],
    tests: [4.5817295873, 0.73636024872],
    vifs: [1.0143654801, 1.0143654801],
    deviance: 154.30053404,
  },
  {
    choices: { formula: 'count ~ b + x', family: 'poisson', se: 'hc3', weights: 'w' },
    estimates: [0.93686188321, -0.53716436671, 0.16252969766],
    errors: [0.2320962466, 0.2557595139, 0.032414474208],
    tests: [4.4111395332, 25.141286218],
    vifs: [1.0007016988, 1.0007016988],
    deviance: 83.559426983,
  },
];

/** From Ridge, ElasticNet, Lasso, LogisticRegression and PoissonRegressor; the last from statsmodels' fit_regularized. */
const fromPython: { choices: Choices; estimates: number[] }[] = [
  {
    choices: { formula: 'y ~ a + x + z', weights: 'w', penalty: { kind: 'ridge', alpha: 3 } },
    estimates: [3.6952996268, -1.0931765234, 0.99154808092, 0.10162844246, 0.60688697048, -0.024822935427],
  },
  {
    choices: { formula: 'y ~ a + x + z', weights: 'w', penalty: { kind: 'elastic-net', alpha: 0.1, l1Ratio: 0.7 } },
    estimates: [3.7483164671, -1.0283453569, 0.78326747384, 0, 0.60916397199, -0.018464931418],
  },
  {
    choices: { formula: 'y ~ a + x + z', penalty: { kind: 'lasso', alpha: 0.1 } },
    estimates: [4.4697690385, -0.91283806838, 0, 0, 0.54590683122, -0.098724066698],
  },
  {
    choices: { formula: 'yes ~ a + x + z', penalty: { kind: 'ridge', alpha: 2 } },
    estimates: [-0.55609119098, 0.20254562485, -0.54234988894, 0.33980426409, 0.23016560144, -0.042532033946],
  },
  {
    choices: { formula: 'yes ~ a + x + z', penalty: { kind: 'elastic-net', alpha: 0.02 } },
    estimates: [-0.29337072303, 0, -0.98476635419, 0.19338482, 0.23714551519, -0.045503392138],
  },
  {
    choices: { formula: 'count ~ a + x + z', family: 'poisson', penalty: { kind: 'ridge', alpha: 2 } },
    estimates: [0.82018851997, -0.3246393614, 0.0080134912699, 0.31662587013, 0.12042638711, -0.0037962975561],
  },
  {
    choices: { formula: 'y ~ a + x + t', penalty: { kind: 'ridge', alpha: 2 } },
    estimates: [531810.65915, -0.81820313411, 0.60515096595, 0.21305216817, 0.53931424704, -0.00031282737134],
  },
  {
    choices: { formula: 'count ~ a + x + z', family: 'poisson', penalty: { kind: 'elastic-net', alpha: 0.05 } },
    estimates: [0.8165403483, -0.30954107852, 0, 0.29300157296, 0.1207870592, -0.001333946454],
  },
];

describe.each(paths)('$path', ({ eliminateAbove }) => {
  test.each(fromR)('agrees with R on $choices.formula, errors $choices.se', async (expected) => {
    const fitted = await fitData(madeUp, expected.choices, eliminateAbove);
    const { coefficients = [], terms = [], statistics } = fitted.report;
    expectClose(estimatesOf(fitted), expected.estimates, 'estimates');
    expectClose(
      coefficients.map(({ stdError }) => stdError),
      expected.errors,
      'errors',
      1e-7,
      0,
    );
    expectClose(
      terms.map(({ statistic }) => statistic),
      expected.tests,
      'type II tests',
      1e-6,
    );
    expectClose(
      terms.map(({ vif }) => vif),
      expected.vifs,
      'generalised VIF',
    );
    expect(statistics?.deviance).toBeCloseTo(expected.deviance, 7);
  });

  test.each(fromPython)(
    'agrees with Python on $choices.formula, $choices.penalty.kind',
    async ({ choices, estimates }) => {
      expectClose(estimatesOf(await fitData(madeUp, choices, eliminateAbove)), estimates);
    },
  );
});
