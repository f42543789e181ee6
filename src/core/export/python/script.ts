import { Definitions } from '../code/definitions';
import type { Context } from '../code/operand';
import { paragraphs, withoutStrings } from '../literal';
import { inEachClass } from '../plan/fit-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { pythonCells, pythonPlainReading } from './cells';
import { pythonCleaning } from './clean';
import { pythonColumn, pythonRows } from './data';
import { type PythonFit, pythonPrinting } from './result';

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
