import { isRefusal, refuse } from '../core/base/refusal';
import { exportScript } from '../core/export/script';
import type { QueryOptions } from '../core/export/sql/query';
import { scriptTargets } from '../core/export/targets';
import type { Ending } from './commands';
import type { Invocation } from './invocation';

export async function runExport(invocation: Invocation<{ to?: string } & QueryOptions>): Ending {
  const { to, json, table, unseen } = invocation.flags;
  const target = scriptTargets.find(({ name }) => name === to?.toLowerCase());
  if (!target)
    return refuse('usage', `Say which script to write: ${scriptTargets.map(({ name }) => `--to ${name}`).join(', ')}.`);
  if (!('score' in target) && (table ?? unseen) !== undefined)
    return refuse('usage', `--${table === undefined ? 'unseen' : 'table'} goes with --to sql only.`);
  if (table?.split('.').includes('')) return refuse('usage', '--table needs a name, such as sales or shop.sales.');
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const { path, report, loader } = fitted;
  const script = exportScript(fitted, target.name, loader.scriptFile(), { table, unseen });
  if (isRefusal(script)) return script;
  if (!json) invocation.printNotices(report.notices);
  return invocation.deliver(json ? { json: { ...report, script } } : [script], path);
}
