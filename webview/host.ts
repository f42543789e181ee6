import { createBirpc } from 'birpc';
import { useEffect, useState } from 'preact/hooks';
import { isRefusal } from '../src/core/base/refusal';
import type { Model } from '../src/core/model/model';
import { applyPatch, type Patch } from '../src/core/model/patch';
import { lateParts, withLate } from '../src/core/report/late';
import type { Report } from '../src/core/report/report';
import type { Answer, DrawnPlot, Inputs, QuestionName, Result, Unpacked } from '../src/protocol/engine';
import type { HostFunctions, PanelState, ViewFunctions } from '../src/protocol/panel';
import { editor, goTo, show, shown } from './shown';

/** Makes the plots of a report. It gives undefined if one of its questions was cancelled. */
type Plotter = (report: Report) => Promise<DrawnPlot[] | undefined>;

let hostState: PanelState;
let plotter: Plotter;
let onNewReport: ((none: undefined) => void) | undefined;
let unconfirmed: Model | undefined;
let arriving: Uint8Array | undefined;

export const host = createBirpc<HostFunctions, ViewFunctions>(
  {
    showState: showHostState,
    showProgress: (progress) => show({ progress }),
    focus: goTo,
    showReport(piece, start, length) {
      // A page that has just been loaded may get the rest of a report that was meant for the one before it.
      if (start === 0) arriving = new Uint8Array(length);
      arriving?.set(piece, start);
      if (!arriving || start + piece.length < length) return;
      const { report, offer } = JSON.parse(new TextDecoder().decode(arriving)) as Unpacked;
      arriving = undefined;
      show(report.design ? { report, offer, table: report.table } : { offer, table: report.table });
      if (report.design) void complete(report);
      onNewReport?.(undefined);
    },
    // A refit cancels every question, and then the plots are begun again.
    async drawPlots() {
      for (let attempt = 0; attempt < 5; attempt++) {
        const replaced = new Promise<undefined>((resolve) => (onNewReport = resolve));
        const plots = await (shown.report ? Promise.race([plotter(shown.report), replaced]) : replaced);
        if (plots) return plots;
      }
      throw new Error('The model kept changing while its plots were drawn. Try again.');
    },
  },
  {
    post: (message) => editor.postMessage(message),
    on: (listener) => addEventListener('message', ({ data }) => void listener(data)),
    timeout: -1,
  },
);

export function connect(drawPlots: Plotter): void {
  plotter = drawPlots;
  void host.ready();
}

/** Undefined if the question is cancelled, which arrives as null. */
export async function ask<Name extends QuestionName>(name: Name, ...inputs: Inputs<Name>): Promise<Answer<Name>> {
  return ((await host.ask(name, inputs)) ?? undefined) as Answer<Name>;
}

/** Asks for what the coefficients did not wait for. The engine puts any other question first. */
async function complete(first: Report): Promise<void> {
  for (const part of lateParts.filter((each) => each !== 'terms' || !first.terms)) {
    const late = await ask('late', part);
    if (!late || shown.report?.coefficients !== first.coefficients) return;
    if (shown.report && !isRefusal(late)) show({ report: withLate(shown.report, late) });
  }
}

/** The next click builds on this one, so the model on screen changes at once and stays until the extension has caught up. */
export function edit(patch: Patch, gesture?: string): void {
  if (!shown.state) return;
  const own = (unconfirmed = applyPatch(shown.state.model, patch));
  showHostState(hostState);
  void host.edit(patch, { gesture }).then(() => {
    if (unconfirmed !== own) return;
    unconfirmed = undefined;
    showHostState(hostState);
  });
}

function showHostState(state: PanelState): void {
  hostState = state;
  show({ state: unconfirmed ? { ...state, model: unconfirmed, isBusy: true } : state });
}

export async function leaveOut(line: number): Promise<void> {
  const before = shown.state?.model;
  const answer = await ask('leaveOut', line);
  if (!before || !answer || isRefusal(answer)) return;
  show({ remark: { text: answer.sentence, model: JSON.stringify(applyPatch(before, answer.patch)) } });
  edit(answer.patch);
}

export interface Asked<Value> {
  /** The latest answer, or why there is none. Either is kept while a newer one is awaited. */
  answer?: Value;
  whyNot?: string;
  status: 'waiting' | 'answered' | 'cancelled';
  retry: () => void;
}

/** Asks the engine, again whenever the report or the inputs change. An answer to an earlier question is dropped. */
export function useAnswer<Name extends QuestionName>(
  report: Report,
  name: Name,
  ...inputs: Inputs<Name>
): Asked<Result<Name>> {
  const [result, setResult] = useState<Omit<Asked<Result<Name>>, 'retry'>>({ status: 'waiting' });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let isCurrent = true;
    setResult((last) => ({ ...last, status: 'waiting' }));
    void ask(name, ...inputs).then((answer) => {
      if (!isCurrent) return;
      if (answer === undefined) setResult((last) => ({ ...last, status: 'cancelled' }));
      else setResult({ status: 'answered', ...(isRefusal(answer) ? { whyNot: answer.error.message } : { answer }) });
    });
    return () => void (isCurrent = false);
  }, [report.coefficients, name, JSON.stringify(inputs), attempt]);
  return { ...result, retry: () => setAttempt(attempt + 1) };
}
