// usage: warm-engine FILE FORMULA [refits]. Prints, as JSON, the seconds that each stage takes in one engine.
import { latePart } from '../../src/core/analysis/late-parts';
import { neverCancel } from '../../src/core/base/checkpoint';
import { isRefusal, type Refusal } from '../../src/core/base/refusal';
import { residualNotices } from '../../src/core/findings/notices/residual-notices';
import type { Model } from '../../src/core/model/model';
import { defaultThreads, Loader } from '../../src/engine/loader';
import { accepted } from '../core/oracle/data';

const [path, formula, withRefits] = process.argv.slice(2);
async function time<Result>(
  seconds: Record<string, number>,
  name: string,
  work: () => Result | Refusal | Promise<Result | Refusal>,
) {
  const started = performance.now();
  const result = await work();
  if (isRefusal(result)) throw new Error(result.error.message);
  seconds[name] = (performance.now() - started) / 1000;
  return result;
}

async function main() {
  const stages = {};
  const refits = {};
  const extras = {};
  const model: Model = { version: 1, formula };
  const loader = new Loader({ path }, defaultThreads());
  const data = await time(stages, 'read', () => loader.load(model, neverCancel));
  await time(stages, 'Gram and rank', () => data.check(model, neverCancel));
  const report = await time(stages, 'fit and tests', () => {
    const fitted = data.fit(model, neverCancel);
    return isRefusal(fitted) ? fitted : { ...fitted.report };
  });
  await time(stages, 'JSON', () => JSON.stringify(report));
  const fitted = accepted(data.fit(model, neverCancel));
  await time(extras, 'notices on residuals', () => residualNotices(fitted.design, fitted.fit, neverCancel));
  await time(extras, 'shares', () => latePart(fitted, 'importance'));
  if (fitted.report.fit?.isQuickToHoldOut) await time(extras, 'held-out score', () => latePart(fitted, 'heldOut'));

  const changes: Record<string, Partial<Model>> = {
    'reference level': { columns: [{ name: 'f2', reference: 'b_3' }] },
    'one-hot coding': { coding: 'one-hot' },
    'sum coding': { coding: 'sum' },
    'removing a term': { formula: formula.replace(' + f3', '') },
    ridge: { penalty: { kind: 'ridge' } },
    'another α': { penalty: { kind: 'ridge', alpha: 30 } },
  };
  for (const [name, change] of Object.entries(withRefits ? changes : {})) {
    await time(refits, name, async () => {
      const changed = { ...model, ...change };
      const fitted = await loader.fit(changed, neverCancel);
      return isRefusal(fitted) ? fitted : JSON.stringify(fitted.report);
    });
  }
  console.log(JSON.stringify({ stages, refits, extras }));
}

void main();
