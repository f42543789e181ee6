import type { VNode } from 'preact';
import { formatNumber } from '../../src/core/base/wording';
import { type Encodings, poolingSentence } from '../../src/core/report/encodings';
import type { Report } from '../../src/core/report/report';
import { Awaited, Grid, Link } from '../controls/layout';
import { edit, useAnswer } from '../host';
import { Chart } from '../plots/chart';
import { encodingDots, mostDotRows } from '../plots/solver-plots';

const mostColumns = 30;

export function EncodingsTab({ report }: { report: Report }): VNode {
  return <Awaited asked={useAnswer(report, 'encodings')}>{verdict}</Awaited>;
}

function verdict(encodings: Encodings): VNode {
  const { names, variants, pooling } = encodings;
  const notes = [
    `A ring is the model with all levels; a dot, one with levels dropped${pooling ? '; a diamond, the other choice of pooling' : ''}.`,
    names.length > mostDotRows && `These ${mostDotRows} move most among the first ${names.length}.`,
  ];
  return (
    <>
      <p class="verdict strong" role="status">
        {encodings.verdict}
      </p>
      {pooling && <p class="muted">{poolingSentence(pooling)}</p>}
      {(variants.length > 1 || pooling) && [
        <Chart title="Each coefficient under each encoding" data={encodings} draw={encodingDots} notes={notes} />,
        variantTable(encodings),
      ]}
    </>
  );
}

function variantTable({ names, variants, pooling, maxPredictionShift }: Encodings): VNode {
  const all = pooling ? variants.toSpliced(1, 0, pooling) : variants;
  const moves = <span title="The most that a prediction differs from the model with all levels">prediction moves</span>;
  const cells = all.map(({ title, patch, isOffered = true, estimates, predictionShift }) => [
    isOffered ? <Link onClick={() => edit(patch)}>{title}</Link> : title,
    <span class={predictionShift > maxPredictionShift / 2 ? 'strong' : ''}>{formatNumber(predictionShift, 3)}</span>,
    ...estimates.map((each) => (each === null ? <span class="muted">dropped</span> : formatNumber(each, 3))),
  ]);
  const rows = [['Click to adopt', moves, ...names], ...cells].map((row) => row.slice(0, 2 + mostColumns));
  return <Grid label="Encodings" rows={rows} rowOf={(row) => ({ 'aria-current': all[row].isCurrent })} />;
}
