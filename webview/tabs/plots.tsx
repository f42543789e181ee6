import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import { byClarity } from '../../src/core/report/coefficient-rows';
import { slopesOf } from '../../src/core/report/headline';
import type { DataPlots, Figure, PlotChoice, ResidualPlots } from '../../src/core/report/plots';
import type { Report } from '../../src/core/report/report';
import { NamePicker } from '../controls/fields';
import { Awaited } from '../controls/layout';
import { useAnswer } from '../host';
import { Chart } from '../plots/chart';
import * as draw from '../plots/data-plots';
import { figureChart } from '../plots/figure';
import { useKept } from '../shown';

const mostCoefficients = 30;

const sampled = (shown: number, rows: number): string | false =>
  shown < rows && `A sample of ${formatCount(shown)} of ${plural(rows, 'row')}, with the extremes kept.`;

export function Plots({ report }: { report: Report }): VNode {
  const [choice, setChoice] = useKept<PlotChoice>('plots', {});
  const choose = (change: PlotChoice): void => setChoice({ ...choice, ...change });
  const data = useAnswer(report, 'dataPlots', choice);
  const residuals = useAnswer(report, 'residualPlots');
  const charts = (figures: Figure[]): VNode => <div class="charts">{figures.map(figureChart)}</div>;
  return (
    <>
      <Awaited asked={useAnswer(report, 'figures')}>{charts}</Awaited>
      <Awaited asked={data}>{(plots) => ofData(plots, report, choose)}</Awaited>
      <Awaited asked={useAnswer(report, 'heldOutFigures')}>{charts}</Awaited>
      <Awaited asked={residuals}>{(plots) => <OfFit plots={plots} report={report} />}</Awaited>
    </>
  );
}

function ofData(plots: DataPlots, { fit }: Report, choose: (choice: PlotChoice) => void): VNode {
  const { target, number, numbers, factor, factors, levelCount, boxes, facets } = plots;
  const picker = (label: string, key: keyof PlotChoice, names: string[] = []): VNode | false =>
    names.length > 1 && (
      <NamePicker label={label} value={plots[key]} names={names} onChange={(name) => choose({ [key]: name })} />
    );
  const commonest = (shown: number): string | false =>
    shown < levelCount && `The ${shown} commonest of ${plural(levelCount, 'level')}.`;
  const byFactor = (fit?.classes ?? fit?.allClasses) ? draw.sharePlot : draw.boxPlot;
  const isCut = byFactor === draw.boxPlot && boxes.some(({ outliers }) => outliers.length >= 30);
  const factorNotes = [commonest(boxes.length), isCut && 'Only the most extreme outliers are drawn.'];
  const rows = facets.reduce((sum, { count }) => sum + count, 0);
  const numberNotes = [
    facets.some(({ curve }) => curve.length > 1)
      ? 'The line is the model, with the other columns as in a typical row.'
      : `No line: ${number} cannot vary alone, because it depends on other columns.`,
    commonest(facets.length),
    sampled(facets.flatMap(({ points }) => points).length, rows),
  ];
  return (
    <>
      <p class="row choices">
        {picker('Class to plot', 'class', fit?.allClasses)}
        {picker('Factor to plot', 'factor', factors)}
        {picker('Number to plot', 'number', numbers)}
        {(number ?? factor) && <span class="muted">Click a point to go to its line, or to leave it out.</span>}
      </p>
      <div class="charts">
        {factor && <Chart title={`${target} by ${factor}`} data={plots} draw={byFactor} notes={factorNotes} />}
        {number && (
          <Chart title={`${target} against ${number}`} data={plots} draw={draw.facetPlot} notes={numberNotes} />
        )}
      </div>
    </>
  );
}

export function OfFit({ plots, report }: { plots: ResidualPlots; report: Report }): VNode {
  const { points, rows, areNormal } = plots;
  const slopes = useMemo(() => slopesOf(report), [report]);
  const shown = useMemo(() => {
    const determined = slopes.filter(({ estimable, unbounded }) => estimable && !unbounded);
    const clearest = new Set(determined.toSorted(byClarity).slice(0, mostCoefficients));
    return determined.filter((coefficient) => clearest.has(coefficient));
  }, [slopes]);
  const chart = (title: string, own: typeof draw.normalQuantiles, ...notes: (string | false)[]): VNode => (
    <Chart title={title} data={plots} draw={own} notes={[...notes, sampled(points.length, rows)]} />
  );
  const influence = [
    "Area shows Cook's distance; the three largest have their line numbers.",
    points.some(({ leverage = 0, standardized }) => leverage > 0.5 && standardized === null) &&
      'Rows of leverage 1 are fitted exactly, and not drawn.',
  ];
  const title = shown.at(0)?.low === null ? 'Coefficients' : 'Coefficients with 95% intervals';
  const cut =
    shown.length < slopes.length &&
    `${shown.length} of ${formatCount(slopes.length)}: the clearest of those that the data determine.`;
  return (
    <div class="charts">
      {points.length > 0 && chart(`${report.fit?.labels.residuals} against fitted values`, draw.residualsAgainstFitted)}
      {areNormal &&
        points.some(({ standardized }) => standardized !== null) &&
        chart('Normal Q-Q', draw.normalQuantiles)}
      {points.some(({ cook }) => typeof cook === 'number') &&
        chart('Leverage against residual', draw.leverageAgainstResidual, ...influence)}
      {shown.length > 0 && <Chart title={title} data={shown} draw={draw.coefficientPlot} notes={[cut]} />}
    </div>
  );
}
