import type { VNode } from 'preact';
import { formatNumber, formatPValue, plural } from '../../src/core/base/wording';
import type { Model } from '../../src/core/model/model';
import type { TermTest } from '../../src/core/report/fit';
import { coefficientClasses, describeHeldOut, figures, otherParameters } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { Button } from '../controls';
import { Grid } from '../controls/grid';
import { edit } from '../host';
import { Chart } from '../plots/chart';
import { coefficientPath, errorCurve, lossCurve } from '../plots/solver-plots';
import { Classifier } from './classifier';

/** What is under the coefficient table: the fit's figures, its objective, and how the solver got there. */
export function FitDetails({ report, model }: { report: Report; model: Model }): VNode {
  const { fit, statistics, terms = [] } = report;
  const { descent, crossValidation: search } = fit ?? {};
  return (
    <div class="fit-details">
      {otherParameters(report).map((rows) => (
        <Grid key={rows[0][0]} label="Other parameters" rows={rows} />
      ))}
      <dl class="figures">
        {figures(report).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt> <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {statistics?.heldOut && <p class="muted">{describeHeldOut(statistics.heldOut)}</p>}
      {fit?.notes.design && <p class="muted">{fit.notes.design}</p>}
      <p class="muted">
        Minimises <span class="objective">{fit?.objective}</span> · {fit?.method}
      </p>
      {fit?.labels.aicNote && <p class="muted small">{fit.labels.aicNote}</p>}
      {coefficientClasses(report) && <TermTests terms={terms} />}
      {statistics?.accuracy !== undefined && <Classifier report={report} threshold={model.threshold} />}
      <div class="charts">
        {descent && <Chart title={`Loss over ${plural(descent.iterations, 'step')}`} data={descent} draw={lossCurve} />}
        {search && (
          <Chart title="Cross-validated error" data={search} draw={errorCurve}>
            <span>Least at α = {search.best}.</span>
            <Button onClick={() => edit({ penalty: { alpha: search.oneStandardError } })}>
              Use α = {search.oneStandardError}, within one standard error
            </Button>
          </Chart>
        )}
        {search && <Chart title="Coefficient path" data={search} draw={coefficientPath} />}
      </div>
    </div>
  );
}

function TermTests({ terms }: { terms: TermTest[] }): VNode | null {
  if (terms.every(({ statistic }) => statistic === null)) return null;
  const rows = terms.map(({ name, df, statistic, pValue }) => [
    name,
    df,
    formatNumber(statistic, 3),
    formatPValue(pValue),
  ]);
  return <Grid label="Term tests" rows={[['across all classes', 'df', 'χ²', 'p'], ...rows]} />;
}
