import type { VNode } from 'preact';
import { formatCount, plural } from '../../src/core/base/wording';
import { figures } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { Button } from '../controls/index';
import { edit } from '../host';
import { Chart } from '../plots/chart';
import { coefficientPath, errorCurve, lossCurve } from '../plots/solver-plots';

/** What is under the coefficient table: the fit's figures, its objective, and how the solver got there. */
export function FitDetails({ report }: { report: Report }): VNode {
  const { fit, statistics } = report;
  const { descent, crossValidation: search, classes } = fit ?? {};
  const confusion = statistics?.confusion;
  return (
    <div class="fit-details">
      <dl class="figures">
        {figures(report).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt> <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p class="muted">
        Minimises <span class="objective">{fit?.objective}</span> · {fit?.method}
      </p>
      {fit?.labels.aicNote && <p class="muted small">{fit.labels.aicNote}</p>}
      {confusion && classes && (
        <table class="grid" aria-label="Confusion table">
          <tr>
            <th>at probability 0.5</th>
            {classes.map((name) => (
              <th key={name}>predicted {name}</th>
            ))}
          </tr>
          {[
            [confusion.trueNegative, confusion.falsePositive],
            [confusion.falseNegative, confusion.truePositive],
          ].map((counts, actual) => (
            <tr key={actual}>
              <th>is {classes[actual]}</th>
              {counts.map((count, predicted) => (
                <td key={predicted} class={predicted === actual ? 'filled' : undefined}>
                  {formatCount(count)}
                </td>
              ))}
            </tr>
          ))}
        </table>
      )}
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
