import { render } from 'preact';
import { isRefusal, type Refusal } from '../../src/core/base/refusal';
import type { Report } from '../../src/core/report/report';
import type { Answer, Inputs, QuestionName } from '../../src/protocol/engine';
import type { DrawnPlot } from '../../src/protocol/panel';
import { host } from '../host';
import { EffectPlot } from '../tabs/effects';
import { OfFit } from '../tabs/plots';
import { FigureChart } from './figure';
import { toSvgFile } from './svg';

const mostEffects = 3;

/** Draws the effects that matter most and the plots of the fit, out of sight. */
export async function plotsOfReport(report: Report): Promise<DrawnPlot[] | undefined> {
  let isCancelled = false;
  const ask = async <Name extends QuestionName>(
    name: Name,
    ...inputs: Inputs<Name>
  ): Promise<Exclude<Answer<Name>, Refusal | undefined>[]> => {
    const answer = isCancelled ? undefined : await host.ask(name, inputs);
    isCancelled = !answer;
    return answer && !isRefusal(answer) ? [answer as Exclude<Answer<Name>, Refusal | undefined>] : [];
  };
  const views = [];
  for (const of of (report.importance?.map(({ name }) => name) ?? report.fit?.effectNames ?? []).slice(0, mostEffects))
    views.push(...(await ask('effect', { of })));
  const figures = [...(await ask('figures')), ...(await ask('heldOutFigures'))].flat();
  const residuals = await ask('residualPlots');
  if (isCancelled) return undefined;
  const place = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'offstage' }));
  render(
    [
      views.map((view) => <EffectPlot view={view} report={report} />),
      figures.map((figure) => <FigureChart figure={figure} />),
      residuals.map((plots) => <OfFit plots={plots} report={report} />),
    ],
    place,
  );
  const charts = [...place.querySelectorAll('.chart')];
  while (charts.some((chart) => !chart.querySelector('svg.plot'))) await new Promise(requestAnimationFrame);
  const plots = charts.map((chart) => ({ title: chart.ariaLabel ?? '', svg: toSvgFile(chart) }));
  render(null, place);
  place.remove();
  return plots;
}
