import { isNumeric } from '../../table/column';
import { pythonColumn } from '../arithmetic';
import { comment, pythonList, pythonString, type Paragraph } from '../literal';
import type { DataPlan } from '../plan/data-plan';
import type { FitPlan } from '../plan/fit-plan';
import type { PrintingPlan, ScriptPlan } from '../plan/script-plan';
import { suitsPandas } from './cells';

// What statsmodels and scikit-learn scripts share, before and after their estimator.

/** Fits `y` on the columns that `pythonMatrix` names, and leaves `coefficients`, a series. */
export interface Estimator {
  /** Its import. */
  library: string;
  steps: Paragraph[];
}

export function pythonImports({ reading, data, printing }: ScriptPlan, library: string): Paragraph[] {
  const rewrites = data.sources.some(({ column }) => isNumeric(column) && column.rewrites.length > 0);
  return [
    [
      reading.isGzipped && 'import gzip',
      suitsPandas(reading) && 'import io',
      (rewrites || !suitsPandas(reading)) && 'import re',
      !printing.isAscii && 'import sys',
    ],
    ['import numpy as np', 'import pandas as pd', library],
  ];
}

export function pythonMatrix({ dependent, penalty }: FitPlan): string {
  return dependent.length ? 'independent' : penalty?.standardized.length ? 'scaled' : 'X';
}

/** Leaves `y` and, where the model has them, `weights`, `offset` and `alpha`. */
export function pythonResponse(plan: FitPlan, data: DataPlan): Paragraph[] {
  const { repeatsRows, isWeighted, hasOffset, penalty, dependent, involved } = plan;
  const { positiveClass, frequency } = data;
  const target = pythonColumn(data.target);
  const positive = typeof positiveClass === 'string' ? pythonString(positiveClass) : positiveClass;
  const weights = [data.weights, repeatsRows ? undefined : frequency].filter((name) => name !== undefined);
  const weighted = isWeighted ? ', weights=weights' : '';
  return [
    repeatsRows && frequency !== undefined
      ? [
          '# Each row stands for as many rows as its frequency says.',
          `repeats = data.index.repeat(${pythonColumn(frequency)}.astype(int))`,
          'data, X = data.loc[repeats].reset_index(drop=True), X.loc[repeats].reset_index(drop=True)',
        ]
      : [],
    [
      `y = ${positive === undefined ? target : `(${target} == ${positive}).astype(float)`}`,
      data.offsets.length > 0 && `offset = ${data.offsets.map(pythonColumn).join(' + ')}`,
      data.offsets.length > 0 && !hasOffset && 'y = y - offset',
      isWeighted && `weights = ${weights.map(pythonColumn).join(' * ')}`,
    ],
    dependent.length
      ? [
          '# The dependent columns are combinations of the involved ones, so the fit is the same without them.',
          `dependent = ${pythonList(dependent)}`,
          `involved = ${pythonList(involved)}`,
          'independent = X.drop(columns=dependent)',
        ]
      : [],
    penalty?.standardized.length
      ? [
          '# Penalise number columns at unit population SD, and indicators as they are.',
          `numbers = X[${pythonList(penalty.standardized)}]`,
          `deviations = numbers - np.average(numbers, axis=0${weighted})`,
          'scale = pd.Series(1.0, index=X.columns)',
          `scale[numbers.columns] = np.sqrt(np.average(deviations**2, axis=0${weighted}))`,
          'scaled = X / scale',
        ]
      : [],
    penalty
      ? [
          comment(`Minimise ${penalty.objective}.`),
          `alpha = ${penalty.alpha}${penalty.isCrossValidated ? "  # Chosen by Fullrank's cross-validation." : ''}`,
        ]
      : [],
  ];
}

/** Takes `coefficients` back to the columns of `X`, and prints them. */
export function pythonResult({ dependent, penalty, tied }: FitPlan): Paragraph[] {
  const scale = penalty?.standardized.length ? 'scale * ' : '';
  return [
    [scale && 'coefficients = coefficients / scale  # Back to the original units.'],
    dependent.length
      ? [
          '# Many coefficient vectors give this fit. Take the shortest, as Fullrank does.',
          'q, r = np.linalg.qr(X[involved])',
          'relations = np.linalg.solve(r, q.T @ X[dependent].to_numpy())',
          'null_space = np.linalg.qr(np.vstack([relations, -np.eye(len(dependent))]))[0]',
          'coefficients = coefficients.reindex(X.columns, fill_value=0.0)',
          'coefficients[involved + dependent] -= null_space @ (null_space.T @ coefficients[involved + dependent])',
        ]
      : [],
    tied.length
      ? [
          '# This lasso has many solutions: these columns can trade weight at no cost.',
          "# Take Fullrank's split, after checking that it has the same fit and the same penalty.",
          `tied = ${pythonList(tied.map(({ name }) => name))}`,
          'chosen = coefficients.copy()',
          `chosen[tied] = ${pythonList(tied.map(({ estimate }) => estimate))}`,
          'assert np.allclose(X @ chosen, X @ coefficients, rtol=0, atol=1e-5 * (X @ chosen).abs().max())',
          `sizes = [(${scale}each).drop("Intercept", errors="ignore").abs().sum() for each in (chosen, coefficients)]`,
          'assert np.isclose(*sizes, rtol=1e-4)',
          'coefficients = chosen',
        ]
      : [],
  ];
}

export function pythonPrinting({ isAscii, escaped }: PrintingPlan): Paragraph {
  const pairs = escaped.map(([name, shown]) => `${pythonString(name)}: ${pythonString(shown)}`);
  return [
    !isAscii && 'if hasattr(sys.stdout, "reconfigure"):',
    !isAscii && '    sys.stdout.reconfigure(errors="backslashreplace")  # For a console that lacks some characters.',
    pairs.length > 0 && `shown = {${pairs.join(', ')}}  # Control characters would drive the terminal.`,
    'for name, value in coefficients.items():',
    `    print(f"{${pairs.length ? 'shown.get(name, name)' : 'name'}} {value:.10g}")`,
  ];
}
