import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import { slopesOf } from '../../src/core/report/headline';
import type { DataPlots, Figure, PlotChoice, ResidualPlots } from '../../src/core/report/plots';
import type { Report } from '../../src/core/report/report';
import { Dropdown } from '../controls';
import { Awaited } from '../controls/awaited';
import { useKept } from '../controls/kept';
import { useAnswer } from '../host';
import { Chart } from '../plots/chart';
import { boxPlot, coefficientPlot, facetPlot, sharePlot } from '../plots/data-plots';
import { FigureChart } from '../plots/figure';
import { leverageAgainstResidual, normalQuantiles, residualsAgainstFitted } from '../plots/residual-plots';

const mostCoefficients = 30;

const note = (...parts: (string | false)[]): VNode | undefined =>
  parts.some(Boolean) ? <span class="muted">{parts.filter(Boolean).join(' ')}</span> : undefined;
const sampled = (shown: number, rows: number): string | false =>
  shown < rows && `A sample of ${formatCount(shown)} of ${plural(rows, 'row')}, with the extremes kept.`;

export function Plots({ report }: { report: Report }): VNode {
  const [choice, setChoice] = useKept<PlotChoice>('plots', {});
  const data = useAnswer(report, 'dataPlots', choice);
  const residuals = useAnswer(report, 'residualPlots');
  const own = useAnswer(report, 'figures');
  const heldOut = useAnswer(report, 'heldOutFigures');
  const charts = (figures: Figure[]): VNode => (
    <div class="charts">
      {figures.map((figure) => (
        <FigureChart key={figure.title} figure={figure} />
      ))}
    </div>
  );
  return (
    <>
      <Awaited asked={own}>{charts}</Awaited>
      <Awaited asked={data}>
        {(plots) => (
          <OfData
            plots={plots}
            hasClasses={!!(report.fit?.classes ?? report.fit?.allClasses)}
            classes={report.fit?.allClasses ?? []}
            onChoose={(change) => setChoice({ ...choice, ...change })}
          />
        )}
      </Awaited>
      <Awaited asked={heldOut}>{charts}</Awaited>
      <Awaited asked={residuals}>{(plots) => <OfFit plots={plots} report={report} />}</Awaited>
    </>
  );
}

function OfData({
  plots,
  hasClasses,
  classes,
  onChoose,
}: {
  plots: DataPlots;
  hasClasses: boolean;
  classes: string[];
  onChoose: (choice: PlotChoice) => void;
}): VNode {
  const { target, number, numbers, factor, factors, levelCount, boxes, facets } = plots;
  const picker = (label: string, key: keyof PlotChoice, names: string[]): VNode | false =>
    names.length > 1 && (
      <Dropdown
        label={label}
        value={plots[key]}
        choices={names.slice(0, 500).map((value) => ({ value, label: value }))}
        onChange={(name) => onChoose({ [key]: name })}
      />
    );
  const commonest = (shown: number): string | false =>
    shown < levelCount && `The ${shown} commonest of ${plural(levelCount, 'level')}.`;
  const total = (count: (facet: (typeof facets)[number]) => number): number =>
    facets.reduce((sum, facet) => sum + count(facet), 0);
  return (
    <>
      <p class="row plot-choices">
        {picker('Class to plot', 'class', classes)}
        {picker('Factor to plot', 'factor', factors)}
        {picker('Number to plot', 'number', numbers)}
        {(number ?? factor) !== undefined && (
          <span class="muted">Click a point to go to its line, or to leave it out.</span>
        )}
      </p>
      <div class="charts">
        {factor !== undefined && (
          <Chart title={`${target} by ${factor}`} data={plots} draw={hasClasses ? sharePlot : boxPlot}>
            {note(
              commonest(boxes.length),
              !hasClasses &&
                boxes.some(({ outliers }) => outliers.length >= 30) &&
                'Only the most extreme outliers are drawn.',
            )}
          </Chart>
        )}
        {number !== undefined && (
          <Chart title={`${target} against ${number}`} data={plots} draw={facetPlot}>
            {note(
              facets.some(({ curve }) => curve.length > 1)
                ? 'The line is the model, with the other columns as in a typical row.'
                : `No line: ${number} cannot vary alone, because it depends on other columns.`,
              commonest(facets.length),
              sampled(
                total(({ points }) => points.length),
                total(({ count }) => count),
              ),
            )}
          </Chart>
        )}
      </div>
    </>
  );
}

export function OfFit({ plots, report }: { plots: ResidualPlots; report: Report }): VNode {
  const { points, rows } = plots;

  const slopes = useMemo(() => slopesOf(report), [report]);
  const shown = useMemo(() => {
    const determined = slopes.filter(({ estimable, unbounded }) => estimable && !unbounded);
    const clearest = new Set(
      determined
        .toSorted((a, b) => Math.abs(b.statistic ?? b.estimate) - Math.abs(a.statistic ?? a.estimate))
        .slice(0, mostCoefficients),
    );
    return determined.filter((coefficient) => clearest.has(coefficient));
  }, [slopes]);
  const sample = sampled(points.length, rows);
  const exact = points.filter(({ leverage = 0, standardized }) => leverage > 0.5 && standardized === null).length;
  const hasSpread = points.some(({ standardized }) => standardized !== null);
  return (
    <div class="charts">
      {points.length > 0 && (
        <Chart
          title={`${report.fit?.labels.residuals} against fitted values`}
          data={plots}
          draw={residualsAgainstFitted}
        >
          {note(sample)}
        </Chart>
      )}
      {plots.areNormal && hasSpread && (
        <Chart title="Normal Q-Q" data={plots} draw={normalQuantiles}>
          {note(sample)}
        </Chart>
      )}
      {points.some(({ cook }) => typeof cook === 'number') && (
        <Chart title="Leverage against residual" data={plots} draw={leverageAgainstResidual}>
          {note(
            "Area shows Cook's distance; the three largest have their line numbers.",
            exact > 0 && 'Rows of leverage 1 are fitted exactly, and not drawn.',
            sample,
          )}
        </Chart>
      )}
      {shown.length > 0 && (
        <Chart
          title={shown[0].low === null ? 'Coefficients' : 'Coefficients with 95% intervals'}
          data={shown}
          draw={coefficientPlot}
        >
          {note(
            shown.length < slopes.length &&
              `${shown.length} of ${formatCount(slopes.length)}: the clearest of those that the data determine.`,
          )}
        </Chart>
      )}
    </div>
  );
}
