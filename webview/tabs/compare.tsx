import type { VNode } from 'preact';
import type { Model } from '../../src/core/model/model';
import {
  areComparable,
  comparedCells,
  comparedFigures,
  type Comparison,
  comparisonNotes,
  letterOf,
} from '../../src/core/report/comparison';
import type { Report } from '../../src/core/report/report';
import { Button, Checkbox } from '../controls';
import { Awaited } from '../controls/awaited';
import { Grid } from '../controls/grid';
import { useKept } from '../controls/kept';
import { MessageBox } from '../findings/box';
import { host, useAnswer } from '../host';

const mostPinned = 8;

/** `current` is absent while the model on screen cannot be fitted. */
export function Compare({ report, current, pinned }: { report: Report; current?: Model; pinned: Model[] }): VNode {
  const [onCommonRows, setOnCommonRows] = useKept('common rows', false);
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
            {comparisonNotes(comparison).map((note) => (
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
  const figures = comparedFigures(models);
  const rows = [
    [areComparable(models) ? 'best in bold' : '', ...models.map((_, index) => letterOf(index))],
    ...figures.map(({ name, texts }) => [name, ...texts]),
    ...coefficients.map((each) => [each.name + (each.changesSign ? ' changes sign' : ''), ...comparedCells(each)]),
  ];
  const classOf = (row: number, column: number): string | undefined => {
    if (!figures[row] || column === 0) return undefined;
    return models[column - 1].notComparable
      ? 'doubtful'
      : figures[row].best.includes(column - 1)
        ? 'strong'
        : undefined;
  };
  const rowClassOf = (row: number): string | undefined =>
    figures[row] ? 'measure' : coefficients[row - figures.length].changesSign ? 'changes-sign warning' : undefined;
  return <Grid label="Comparison" rows={rows} classOf={classOf} rowClassOf={rowClassOf} />;
}
