import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, formatNumber } from '../../src/core/base/wording';
import type { Model } from '../../src/core/model/model';
import type { ComparedModel, Comparison } from '../../src/core/report/comparison';
import type { Report } from '../../src/core/report/report';
import { Awaited } from '../controls/awaited';
import { Button, Checkbox } from '../controls/index';
import { MessageBox } from '../findings/box';
import { host, useAnswer } from '../host';

const mostPinned = 8;
const letterOf = (index: number): string => String.fromCharCode(65 + index);

/** `current` is absent while the model on screen cannot be fitted. */
export function Compare({ report, current, pinned }: { report: Report; current?: Model; pinned: Model[] }): VNode {
  const [onCommonRows, setOnCommonRows] = useState(false);
  const currentAt = pinned.findIndex((model) => JSON.stringify(model) === JSON.stringify(current));
  const models = current && currentAt < 0 ? [...pinned, current] : pinned;
  const asked = useAnswer(report, 'compare', models, onCommonRows);
  const whyNot = !current
    ? 'The model has an error'
    : currentAt >= 0
      ? 'It is pinned already'
      : pinned.length >= mostPinned
        ? `At most ${mostPinned} can be pinned`
        : undefined;
  return (
    <>
      <p class="row">
        <Button kind="primary" whyNot={whyNot} onClick={() => void host.setPinned(models)}>
          Pin this model
        </Button>
        {onCommonRows && (
          <Checkbox checked onChange={setOnCommonRows}>
            On the common rows
          </Checkbox>
        )}
        {models.length < 2 && (
          <span class="muted">{pinned.length ? 'Now change the model' : 'Then change it'}, and see both here.</span>
        )}
      </p>
      <Awaited asked={asked}>
        {(comparison) => (
          <>
            <ol class="compared">
              {comparison.models.slice(0, models.length).map(({ formula, title, error, test }, index) => (
                <li key={index}>
                  <span class="badge">{letterOf(index)}</span>
                  <div>
                    <span class="objective">{formula}</span>
                    <div class="row small">
                      <span class={error ? 'error-text' : 'muted'}>{error ?? title}</span>
                      {index === currentAt || index === pinned.length ? (
                        <span>current</span>
                      ) : (
                        <button class="link" onClick={() => void host.adopt(models[index])}>
                          Use
                        </button>
                      )}
                      {index < pinned.length && (
                        <button
                          class="link"
                          onClick={() => void host.setPinned(pinned.filter((_, other) => other !== index))}
                        >
                          Unpin
                        </button>
                      )}
                    </div>
                    {test && (
                      <div class="nested-test">
                        Against {letterOf(test.against)}: {test.sentence}
                      </div>
                    )}
                  </div>
                </li>
              ))}
            </ol>
            <ul class="findings">
              {comparison.models.map(
                ({ notComparable }, index) =>
                  notComparable && (
                    <MessageBox
                      key={index}
                      severity="warning"
                      text={`${letterOf(index)} is not comparable with A: it has ${notComparable.text}.`}
                    >
                      {comparison.offersCommonRows && notComparable.of === 'rows' && (
                        <Button onClick={() => setOnCommonRows(true)}>Refit on the common rows</Button>
                      )}
                    </MessageBox>
                  ),
              )}
            </ul>
            <SideBySide comparison={comparison} />
            {comparison.models
              .map(({ aicNote }) => aicNote)
              .filter((note, at, all) => note && all.indexOf(note) === at)
              .map((note) => (
                <p key={note} class="muted small">
                  {note}
                </p>
              ))}
          </>
        )}
      </Awaited>
    </>
  );
}

function SideBySide({ comparison: { models, coefficients } }: { comparison: Comparison }): VNode {
  const fixed = (value: number): string => value.toFixed(3);
  const rounded = (value: number): string => value.toFixed(1);
  /** Each with the sign of what is better, or 0 where more is not better. */
  const measures: [string, (model: ComparedModel) => number | null | undefined, (value: number) => string, number][] = [
    ['rows', ({ rows }) => rows, formatCount, 0],
    ['rank', ({ rank }) => rank, formatCount, 0],
    ['R²', ({ statistics }) => statistics?.rSquared, fixed, 0],
    ['adjusted R²', ({ statistics }) => statistics?.adjustedRSquared, fixed, 1],
    ['AUC', ({ statistics }) => statistics?.auc, fixed, 0],
    ['AIC', ({ statistics }) => statistics?.aic, rounded, -1],
    ['BIC', ({ statistics }) => statistics?.bic, rounded, -1],
    ...(['RMSE', 'deviance'] as const).map((measure): (typeof measures)[number] => [
      `cross-validated ${measure}`,
      ({ crossValidated }) => (crossValidated?.measure === measure ? crossValidated.value : undefined),
      (value) => formatNumber(value),
      -1,
    ]),
  ];
  const areComparable = models.length > 1 && models.every(({ notComparable }) => !notComparable);
  return (
    <div class="overflow tall">
      <table class="grid sticky" aria-label="Comparison">
        <tr>
          <th>{areComparable && 'best in bold'}</th>
          {models.map((_, index) => (
            <th key={index}>{letterOf(index)}</th>
          ))}
        </tr>
        {measures.map(([name, read, spell, better]) => {
          const values = models.map((model) => read(model) ?? undefined);
          const best = Math.max(...values.map((value) => (value === undefined ? -Infinity : better * value)));
          return (
            values.some((value) => value !== undefined) && (
              <tr key={name} class="measure">
                <th>{name}</th>
                {values.map((value, index) => (
                  <td
                    key={index}
                    class={
                      models[index].notComparable
                        ? 'doubtful'
                        : areComparable && better && better * (value ?? NaN) === best
                          ? 'strong'
                          : undefined
                    }
                  >
                    {value === undefined ? '–' : spell(value)}
                  </td>
                ))}
              </tr>
            )
          );
        })}
        {coefficients.map(({ name, estimates, changesSign }) => (
          <tr key={name} class={changesSign ? 'changes-sign warning' : undefined}>
            <th title={name}>
              <div>{name}</div>
              {changesSign && <div class="small">changes sign</div>}
            </th>
            {estimates.map((estimate, index) => (
              <td key={index}>
                {typeof estimate === 'number' ? formatNumber(estimate) : <span class="doubtful">{estimate}</span>}
              </td>
            ))}
          </tr>
        ))}
      </table>
    </div>
  );
}
