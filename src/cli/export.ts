import { statSync } from 'node:fs';
import { isRefusal, refuse } from '../core/base/refusal';
import { exportScript } from '../core/export/script';
import { scriptTargets } from '../core/export/targets';
import { FileSource } from '../engine/source';
import type { Outcome } from './commands';
import type { Invocation } from './invocation';
import { printData, printJson } from './terminal';

export async function runExport(invocation: Invocation<{ to?: string }>): Outcome {
  const { to, json } = invocation.flags;
  const target = scriptTargets.find(({ name }) => name === to?.toLowerCase());
  if (!target)
    return refuse('usage', `Say which script to write: ${scriptTargets.map(({ name }) => `--to ${name}`).join(', ')}.`);
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const { path, model, report } = fitted;
  if (!statSync(path).isFile())
    return refuse('not-exportable', `A script reads the data again, and ${path} is a pipe. Save it to a file first.`);
  const source = new FileSource(path, model.read?.encoding);
  source.close();
  const script = exportScript(fitted, target.name, { path, encoding: source.encoding });
  if (isRefusal(script)) return script;
  if (json) {
    printJson({ ...report, script });
  } else {
    invocation.printNotices(report.notices);
    await printData([script]);
  }
  return 0;
}
