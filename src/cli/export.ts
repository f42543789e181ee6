import { statSync } from 'node:fs';
import { isRefusal, refuse } from '../core/base/notice';
import { exportScript } from '../core/export/script';
import { scriptTargets } from '../core/export/support';
import { FileSource } from '../engine/source';
import { printNotices, type Outcome } from './commands';
import { openAndFit, type Invocation } from './session';
import { printData, printJson } from './terminal';

export async function runExport(invocation: Invocation<{ to?: string }>): Outcome {
  const { to, json } = invocation.flags;
  const target = scriptTargets.find((name) => name === to?.toLowerCase());
  if (!target) return refuse('usage', 'Say which script to write: --to statsmodels, --to sklearn or --to r.');
  const fitted = await openAndFit(invocation);
  if (isRefusal(fitted)) return fitted;
  const { path, model, report } = fitted;
  if (!statSync(path).isFile())
    return refuse('not-exportable', `A script reads the data again, and ${path} is a pipe. Save it to a file first.`);
  const source = new FileSource(path, model.read?.encoding);
  source.close();
  const script = exportScript(fitted, target, { path, encoding: source.encoding });
  if (isRefusal(script)) return script;
  if (json) {
    printJson({ ...report, script });
  } else {
    printNotices(report.notices);
    await printData([script]);
  }
  return 0;
}
