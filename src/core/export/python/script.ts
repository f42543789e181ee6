import { printable } from '../../base/wording';
import { Definitions } from '../code/definitions';
import { relabelled } from '../code/helpers';
import type { Context } from '../code/operand';
import { spellAlpha } from '../code/remarks';
import { spellClasses } from '../code/variable';
import { type Paragraph, paragraphs, pythonList, pythonString, withoutStrings } from '../literal';
import { type FitPlan, inEachClass, type PenaltyPlan } from '../plan/fit-plan';
import { positionsIn, type ScriptPlan, unprintable } from '../plan/script-plan';
import { pythonCells, pythonPlainReading } from './cells';
import { pythonCleaning } from './clean';
import { pythonColumn, pythonRows } from './data';

export function pythonScript(plan: ScriptPlan, estimate: (context: Context) => PythonFit): string {
  const { heading, reading, data, design, names } = plan;
  const definitions = new Definitions('python', design.store.table.names);
  const context: Context = { ...plan, language: 'python', definitions, column: pythonColumn };
  const rows = pythonRows(context);
  const estimator = estimate(context);
  const steps = [
    ...definitions.paragraphs(),
    ...(reading.isPlain ? [] : [pythonCells(reading), ...pythonCleaning(data.sources)]),
    [reading.isPlain ? pythonPlainReading(reading) : 'data = clean(cells)', rows],
    ...estimator.steps,
    pythonPrinting(inEachClass(estimator.labels, plan.fit), names),
  ];
  const code = withoutStrings(steps).replace(/#.*/g, '');
  const modules = ['gzip', 'io', 're', 'sys'].filter((name) => new RegExp(`\\b${name}\\.\\w`).test(code));
  const usesNumpy = /\bnp\b/.test(paragraphs(steps));
  const libraries = [
    usesNumpy && 'import numpy as np',
    'import pandas as pd',
    ...definitions.imports,
    estimator.imports,
  ];
  return paragraphs([heading, modules.map((name) => `import ${name}`), libraries, ...steps], /^(def|class) /);
}

/** Fits the model to `data`, and leaves `fit` and `coefficients`, a series under Fullrank's names. */
export interface PythonFit {
  imports: Paragraph;
  steps: Paragraph[];
  /** The index of `coefficients`, for one class. */
  labels: string[];
}

/** Leaves `alpha` and, if some columns of `X` are standardised, `scale`. */
export function pythonPenalty({ isWeighted }: FitPlan, penalty: PenaltyPlan): Paragraph[] {
  const weighted = isWeighted ? ', weights=weights' : '';
  return [
    penalty.standardized.length > 0 && [
      '# Penalise number columns at unit population SD, and indicators as they are.',
      `numbers = X[${pythonList(penalty.standardized)}]`,
      `deviations = numbers - np.average(numbers, axis=0${weighted})`,
      'scale = pd.Series(1.0, index=X.columns)',
      `scale[numbers.columns] = np.sqrt(np.average(deviations**2, axis=0${weighted}))`,
    ],
    spellAlpha(penalty, 'python'),
  ];
}

/** Spreads `coefficients` over all the columns of the `X` that `matrix` leaves. */
export function minimumNorm({ dependent, involved }: FitPlan, matrix: Paragraph): Paragraph {
  return [
    '# The dependent columns were left out of the fit, since they are combinations of the involved ones.',
    '# With them, many coefficient vectors give this fit. Take the shortest, as Fullrank does.',
    matrix,
    `dependent = ${pythonList(dependent)}`,
    `involved = ${pythonList(involved)}`,
    'q, r = np.linalg.qr(X[involved])',
    'relations = np.linalg.solve(r, q.T @ X[dependent].to_numpy())',
    'null_space = np.linalg.qr(np.vstack([relations, -np.eye(len(dependent))]))[0]',
    'coefficients = coefficients.reindex(X.columns, fill_value=0.0)',
    'coefficients.loc[involved + dependent] -= null_space @ (null_space.T @ coefficients.loc[involved + dependent].to_numpy())',
  ];
}

export function pythonPrinting(labels: string[], names: string[]): Paragraph {
  const isAscii = names.every((name) => /^[ -~]*$/.test(printable(name)));
  const pairs = unprintable(names).map((name) => `${pythonString(name)}: ${pythonString(printable(name))}`);
  const positions = positionsIn(labels, names);
  return [
    positions && `coefficients = coefficients.iloc[${pythonList(positions)}]  # In Fullrank's order.`,
    !isAscii && 'if hasattr(sys.stdout, "reconfigure"):',
    !isAscii && '    sys.stdout.reconfigure(errors="backslashreplace")  # For a console that lacks some characters.',
    pairs.length > 0 && `shown = {${pairs.join(', ')}}  # Control characters would drive the terminal.`,
    'for name, value in coefficients.items():',
    `    print(f"{${pairs.length ? 'shown.get(name, name)' : 'name'}} {value:.10g}")`,
  ];
}

/** Turns a frame with a column for each class into one series, under Fullrank's names. */
export function byClass(name: string): string {
  return `${name} = ${name}.unstack().set_axis([f"{each}: {label}" for each in classes for label in ${name}.index])`;
}

/** A target of classes, with these labels for them. */
export function pythonClasses(classes: string[], labels: string[] | number[], context: Context): string {
  const { text, levels } = spellClasses(classes, context);
  if (levels.every((level, at) => level === labels[at])) return text;
  const { definitions, design } = context;
  const call = (values: string): string =>
    `${definitions.use(relabelled)}(${values}, ${pythonList(levels)}, ${pythonList(labels)})`;
  return definitions.shorten(design.roles.target.atom.sources[0], 'classes', call, text);
}
