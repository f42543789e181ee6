import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isRefusal } from '../../src/core/base/refusal';
import { formatCount } from '../../src/core/base/wording';
import { countsOf, skillFigures } from '../../src/core/report/classifier';
import type { Report } from '../../src/core/report/report';
import { Button, Checkbox } from '../controls';
import { Awaited } from '../controls/awaited';
import { useAnswer } from '../host';
import { Chart, Legend } from '../plots/chart';
import { calibrationCurve, precisionCurve, rocCurve } from '../plots/classifier-plots';

/** Is the classifier any good? Its figures on training and held-out rows, and its table of classes at any threshold. */
export function Classifier({ report }: { report: Report }): VNode {
  const { statistics = {}, fit } = report;
  const [step, setStep] = useState<number>();
  const [isAsked, setAsked] = useState(false);
  const isHeldOut = isAsked || !!fit?.isQuickToHoldOut;
  const { answer, status } = useAnswer(isHeldOut || step !== undefined ? report : undefined, 'classifier', isHeldOut);
  const curves = status === 'answered' && !isRefusal(answer) ? answer : undefined;
  const heldOut = curves?.isHeldOut ? skillFigures(curves.figures) : undefined;
  const classes = fit?.allClasses ?? fit?.classes ?? [];
  const counts = countsOf(
    curves?.confusions ? { confusion: curves.confusions[step ?? 50] } : (curves?.figures ?? statistics),
  );
  const threshold = curves ? (step ?? 50) / 100 : 0.5;
  return (
    <>
      <table class="grid" aria-label="Classifier's figures">
        <tr>
          <th />
          <th>training</th>
          <th title="Each row is predicted by a fit without its tenth of the rows">held out</th>
        </tr>
        {skillFigures(statistics).map(([name, text], at) => (
          <tr key={name}>
            <th>{name}</th>
            <td>{text}</td>
            <td>{heldOut?.[at][1] ?? (isHeldOut && status === 'waiting' ? '…' : '–')}</td>
          </tr>
        ))}
      </table>
      {!isHeldOut && (
        <p>
          <Button onClick={() => setAsked(true)}>Cross-validate</Button>
        </p>
      )}
      {curves?.whyNotHeldOut && <p class="muted small">{curves.whyNotHeldOut}</p>}
      {!fit?.allClasses && (
        <p class="row">
          Predict {classes[1]} from probability {threshold.toFixed(2)}
          <input
            type="range"
            aria-label="Threshold"
            aria-valuetext={threshold.toFixed(2)}
            min="0"
            max="100"
            value={step ?? 50}
            onInput={({ currentTarget }) => setStep(currentTarget.valueAsNumber)}
          />
        </p>
      )}
      <div class="overflow tall">
        <table class="grid" aria-label="Confusion table">
          <tr>
            <th>{heldOut ? 'held-out rows' : 'training rows'}</th>
            {classes.map((name) => (
              <th key={name} title={`predicted ${name}`}>
                {classes.length > 2 ? `→ ${name}` : `predicted ${name}`}
              </th>
            ))}
          </tr>
          {counts.map((own, actual) => (
            <tr key={actual}>
              <th>is {classes[actual]}</th>
              {own.map((count, predicted) => (
                <td key={predicted} class={predicted === actual ? 'filled' : undefined}>
                  {formatCount(count)}
                </td>
              ))}
            </tr>
          ))}
        </table>
      </div>
    </>
  );
}

export function ClassifierPlots({ report }: { report: Report }): VNode {
  const [isHeldOut, setHeldOut] = useState(!!report.fit?.isQuickToHoldOut);
  return (
    <>
      <Checkbox checked={isHeldOut} onChange={setHeldOut}>
        Judge the classifier on held-out rows
      </Checkbox>
      <Awaited asked={useAnswer(report, 'classifier', isHeldOut)}>
        {(judged) => {
          const rows = judged.isHeldOut ? 'held out' : 'training';
          const legend = judged.curves.length > 1 && <Legend names={judged.curves.map(({ name }) => name)} />;
          return (
            <div class="charts">
              <Chart
                title={`ROC curve (${rows}), AUC ${judged.figures.auc?.toFixed(3) ?? '–'}`}
                data={judged}
                draw={rocCurve}
              >
                {legend}
              </Chart>
              <Chart title={`Precision against recall (${rows})`} data={judged} draw={precisionCurve}>
                {legend}
              </Chart>
              <Chart title={`Calibration (${rows})`} data={judged} draw={calibrationCurve}>
                {legend}
                <span class="muted">
                  Each dot is a tenth of the rows. On the diagonal, the probabilities can be taken at their word.
                </span>
              </Chart>
            </div>
          );
        }}
      </Awaited>
    </>
  );
}
