import { render } from 'preact';
import { isRefusal } from '../../src/core/base/refusal';
import type { Report } from '../../src/core/report/report';
import type { DrawnPlot, Inputs, QuestionName, Result } from '../../src/protocol/engine';
import { ask } from '../host';
import { OfFit } from '../tabs/plots';
import { EffectPlot } from './effect-plot';
import { figureChart } from './figure';
import { toSvgFile } from './svg';

const mostEffects = 3;

/** Draws the effects that matter most and the plots of the fit, out of sight. */
export async function plotsOfReport(report: Report): Promise<DrawnPlot[] | undefined> {
  let isCancelled = false;
  const results = async <Name extends QuestionName>(name: Name, ...inputs: Inputs<Name>): Promise<Result<Name>[]> => {
    const answer = isCancelled ? undefined : await ask(name, ...inputs);
    isCancelled = !answer;
    return answer && !isRefusal(answer) ? [answer] : [];
  };
  const drawn = [];
  for (const of of (report.importance?.map(({ name }) => name) ?? report.fit?.effectNames ?? []).slice(0, mostEffects))
    drawn.push((await results('effect', { of })).map((view) => <EffectPlot view={view} report={report} />));
  drawn.push([...(await results('figures')), ...(await results('heldOutFigures'))].flat().map(figureChart));
  drawn.push((await results('residualPlots')).map((plots) => <OfFit plots={plots} report={report} />));
  if (isCancelled) return undefined;
  const place = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'offstage' }));
  render(drawn, place);
  const charts = [...place.querySelectorAll('.chart')];
  while (charts.some((chart) => !chart.querySelector('svg.plot'))) await new Promise(requestAnimationFrame);
  const plots = charts.map((chart) => ({ title: chart.ariaLabel ?? '', svg: toSvgFile(chart) }));
  render(null, place);
  place.remove();
  return plots;
}
