import type { VNode } from 'preact';
import type { Model } from '../../src/core/model/model';
import * as compared from '../../src/core/report/comparison';
import { type ComparedModel, type Comparison, letterOf } from '../../src/core/report/comparison';
import type { Report } from '../../src/core/report/report';
import { Button, Checkbox } from '../controls';
import { Awaited, Grid, Link, Remarks } from '../controls/layout';
import { MessageBox } from '../findings/box';
import { host, useAnswer } from '../host';
import { useKept } from '../shown';

const mostPinned = 8;

/** `current` is absent while the model on screen cannot be fitted. */
export function Compare({ report, current, pinned }: { report: Report; current?: Model; pinned: Model[] }): VNode {
  const [onCommonRows, setOnCommonRows] = useKept('common rows', false);
  const currentAt = pinned.findIndex((model) => JSON.stringify(model) === JSON.stringify(current));
  const models = current && currentAt < 0 ? [...pinned, current] : pinned;
  const whyNotPin = (): string | undefined => {
    if (!current) return 'The model has an error';
    if (currentAt >= 0) return 'It is pinned already';
    return pinned.length >= mostPinned ? `At most ${mostPinned} can be pinned` : undefined;
  };
  const entry = ({ formula, title, error, test }: ComparedModel, at: number): VNode => {
    const isCurrent = at === currentAt || at === pinned.length;
    return (
      <li>
        <span class="badge">{letterOf(at)}</span>
        <div>
          <span class="mono">{formula}</span>
          <div class="row small">
            <span class={error ? 'error-text' : 'muted'}>{error ?? title}</span>
            {isCurrent ? <span>current</span> : <Link onClick={() => void host.adopt(models[at])}>Use</Link>}
            {at < pinned.length && <Link onClick={() => void host.setPinned(pinned.toSpliced(at, 1))}>Unpin</Link>}
          </div>
          {test && <div class="nested-test">{`Against ${letterOf(test.against)}: ${test.sentence}`}</div>}
        </div>
      </li>
    );
  };
  const warnings = ({ models: all, offersCommonRows }: Comparison): (VNode | undefined)[] =>
    all.map(({ notComparable: why }, at) => {
      if (!why) return undefined;
      const refit = <Button onClick={() => setOnCommonRows(true)}>Refit on the common rows</Button>;
      return (
        <MessageBox severity="warning" text={`${letterOf(at)} is not comparable with A: it has ${why.text}.`}>
          {offersCommonRows && why.of === 'rows' && refit}
        </MessageBox>
      );
    });
  const next = pinned.length ? 'Now change the model' : 'Then change it';
  return (
    <>
      <p class="row">
        <Button kind="primary" whyNot={whyNotPin()} onClick={() => host.setPinned(models)}>
          Pin this model
        </Button>
        {onCommonRows && <Checkbox label="On the common rows" value={true} onChange={setOnCommonRows} />}
        {models.length < 2 && <span class="muted">{next}, and see both here.</span>}
      </p>
      <Awaited asked={useAnswer(report, 'compare', models, onCommonRows)}>
        {(comparison) => [
          <ol class="compared">{comparison.models.slice(0, models.length).map(entry)}</ol>,
          <ul class="findings">{warnings(comparison)}</ul>,
          sideBySide(comparison),
          <Remarks of={compared.comparisonNotes(comparison)} isSmall />,
        ]}
      </Awaited>
    </>
  );
}

function sideBySide({ models, coefficients }: Comparison): VNode {
  const figures = compared.comparedFigures(models);
  const rows = [
    [compared.areComparable(models) ? 'best in bold' : '', ...models.map((_, index) => letterOf(index))],
    ...figures.map(({ name, texts }) => [name, ...texts]),
    ...coefficients.map(compared.comparedCells),
  ];
  const classOf = (row: number, column: number): string | false => {
    if (!figures[row] || column === 0) return false;
    return models[column - 1].notComparable ? 'doubtful' : figures[row].best.includes(column - 1) && 'strong';
  };
  const kinds = [
    ...figures.map(() => 'measure'),
    ...coefficients.map((each) => (each.changesSign ? 'changes-sign' : '')),
  ];
  return <Grid label="Comparison" rows={rows} classOf={classOf} rowOf={(row) => ({ class: kinds[row] })} />;
}
