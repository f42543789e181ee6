import type { VNode } from 'preact';
import { formatNumber } from '../../src/core/base/wording';
import { type Encodings, poolingSentence } from '../../src/core/report/encodings';
import type { Report } from '../../src/core/report/report';
import { Awaited } from '../controls/awaited';
import { edit, useAnswer } from '../host';
import { Chart } from '../plots/chart';
import { encodingDots, mostDotRows } from '../plots/solver-plots';

const mostColumns = 30;

export function EncodingsTab({ report }: { report: Report }): VNode {
  return (
    <Awaited asked={useAnswer(report, 'encodings')}>
      {(encodings) => (
        <>
          <p class="verdict" role="status">
            {encodings.verdict}
          </p>
          {encodings.pooling && <p class="muted">{poolingSentence(encodings.pooling)}</p>}
          {(encodings.variants.length > 1 || encodings.pooling) && (
            <>
              {' '}
              <Chart title="Each coefficient under each encoding" data={encodings} draw={encodingDots}>
                <span class="muted">
                  A ring is the model with all levels; a dot, one with levels dropped
                  {encodings.pooling && '; a diamond, the other choice of pooling'}.
                  {encodings.names.length > mostDotRows &&
                    ` These ${mostDotRows} move most among the first ${encodings.names.length}.`}
                </span>
              </Chart>
              <Variants encodings={encodings} />
            </>
          )}
        </>
      )}
    </Awaited>
  );
}

function Variants({ encodings: { names, variants, pooling, maxPredictionShift } }: { encodings: Encodings }): VNode {
  return (
    <div class="overflow tall">
      <table class="grid sticky" aria-label="Encodings">
        <tr>
          <th>Click to adopt</th>
          <th title="The most that a prediction differs from the model with all levels">prediction moves</th>
          {names.slice(0, mostColumns).map((name) => (
            <th key={name} title={name}>
              {name}
            </th>
          ))}
        </tr>
        {variants
          .toSpliced(1, 0, ...(pooling ? [pooling] : []))
          .map(({ title, patch, isCurrent, isOffered = true, estimates, predictionShift }) => (
            <tr key={title} aria-current={isCurrent}>
              <th title={title}>
                {isOffered ? (
                  <button class="link" onClick={() => edit(patch)}>
                    {title}
                  </button>
                ) : (
                  <span>{title}</span>
                )}
              </th>
              <td class={predictionShift > maxPredictionShift / 2 ? 'strong' : undefined}>
                {formatNumber(predictionShift, 3)}
              </td>
              {estimates.slice(0, mostColumns).map((estimate, column) => (
                <td key={column} class={estimate === null ? 'muted' : undefined}>
                  {estimate === null ? 'dropped' : formatNumber(estimate, 3)}
                </td>
              ))}
            </tr>
          ))}
      </table>
    </div>
  );
}
