import { isRefusal, type Refusal } from '../../base/refusal';
import { paragraphs } from '../literal';
import type { ScriptFile } from '../plan/reading-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { pythonStrings } from '../python/patsy';
import { pythonPrinting } from '../python/result';
import { sparkCells } from './cells';
import { sparkColumns } from './columns';
import { sparkFit } from './fit';
import { sparkRows } from './rows';

/** A script for spark-submit. All that touches a row is a column expression, so rows never reach the driver. */
export function sparkScript(plan: ScriptPlan, file: ScriptFile): string | Refusal {
  const { heading, printing } = plan;
  const cells = sparkCells(plan, file);
  if (isRefusal(cells)) return cells;
  const columns = sparkColumns(plan);
  const rows = sparkRows(plan, columns.scope);
  const { estimator, steps: fitting } = sparkFit(plan, rows.variables);
  const steps = [...cells, ...columns.steps, ...rows.steps, ...fitting, pythonPrinting(printing.names, printing)];
  const code = paragraphs(steps).replace(pythonStrings, '');
  const imports = [
    /\bnp\./.test(code) && 'import numpy as np',
    ...[
      'from pyspark.ml.feature import VectorAssembler',
      `from pyspark.ml.${estimator === 'LogisticRegression' ? 'classification' : 'regression'} import ${estimator}`,
    ].sort(),
    `from pyspark.sql import SparkSession${code.includes('Window.') ? ', Window' : ''}`,
    'from pyspark.sql import functions as F',
  ];
  return paragraphs(
    [[...heading, '#', '# Run it with spark-submit, which chooses the master.'], ['import sys'], imports, ...steps],
    /^def /,
  );
}
