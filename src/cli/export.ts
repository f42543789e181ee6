import { isRefusal, refuse } from '../core/base/refusal';
import { exportScript } from '../core/export/script';
import { scriptTargets } from '../core/export/targets';
import type { Outcome } from './commands';
import type { Invocation } from './invocation';

export async function runExport(invocation: Invocation<{ to?: string }>): Outcome {
  const { to, json } = invocation.flags;
  const target = scriptTargets.find(({ name }) => name === to?.toLowerCase());
  if (!target)
    return refuse('usage', `Say which script to write: ${scriptTargets.map(({ name }) => `--to ${name}`).join(', ')}.`);
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const { path, model, report, loader } = fitted;
  const file = loader.scriptFile(model);
  const script = isRefusal(file) ? file : exportScript(fitted, target.name, file);
  if (isRefusal(script)) return script;
  if (!json) invocation.printNotices(report.notices);
  return invocation.deliver(json ? { json: { ...report, script } } : [script], path);
}
