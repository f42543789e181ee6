import type { VNode } from 'preact';
import { plural } from '../../src/core/base/wording';
import type { Model } from '../../src/core/model/model';
import * as headline from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { Button } from '../controls';
import { Grid, Remarks, Section } from '../controls/layout';
import { edit } from '../host';
import { Chart } from '../plots/chart';
import { coefficientPath, errorCurve, lossCurve } from '../plots/solver-plots';

/** What is under the coefficient table: the fit's figures, its objective, and how the solver got there. */
export function FitDetails({ report, model }: { report: Report; model: Model }): VNode {
  const { fit, statistics } = report;
  const { descent, crossValidation: search } = fit ?? {};
  // Terms that are listed by class have no row for their tests, and no GVIF.
  const tests = headline.coefficientClasses(report) && headline.termTests(report, 'across all classes');
  return (
    <div class="fit-details">
      {headline.otherParameters(report).map((rows) => (
        <Grid key={rows[0][0]} label="Other parameters" rows={rows} />
      ))}
      <dl class="figures">
        {headline.figures(report).map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt> <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Remarks of={[statistics?.heldOut && headline.describeHeldOut(statistics.heldOut), fit?.notes.design]} />
      <p class="muted">
        Minimises <span class="mono">{fit?.objective}</span> · {fit?.method}
      </p>
      <Remarks of={[fit?.labels.aicNote]} isSmall />
      {tests && <Grid label="Term tests" rows={tests.map((cells) => cells.slice(0, -1))} />}
      {statistics?.accuracy !== undefined && classifier(report, model)}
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

/** Is the classifier any good? It starts closed: the yes or no of an experiment is not a thing to predict. */
function classifier(report: Report, { threshold = 0.5 }: Model): VNode {
  const [figures, counts] = headline.classifierGrids(report);
  const positive = report.fit?.classes?.[1];
  return (
    <Section title="As a classifier" hint="accuracy, threshold and mistakes">
      <Grid label="Classifier's figures" rows={figures} />
      {positive !== undefined && (
        <p class="row">
          Predict {positive} from probability {threshold.toFixed(2)}
          <input
            type="range"
            aria-label="Threshold"
            aria-valuetext={threshold.toFixed(2)}
            value={100 * threshold}
            onInput={({ currentTarget }) => edit({ threshold: currentTarget.valueAsNumber / 100 }, 'threshold')}
          />
        </p>
      )}
      <Grid label="Confusion table" rows={counts} classOf={(row, at) => row >= 0 && row + 1 === at && 'filled'} />
    </Section>
  );
}
