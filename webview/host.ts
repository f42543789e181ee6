import { createBirpc } from 'birpc';
import { useEffect, useState } from 'preact/hooks';
import { isRefusal } from '../src/core/base/refusal';
import type { Model } from '../src/core/model/model';
import { applyPatch, type Patch } from '../src/core/model/patch';
import { lateParts, withLate } from '../src/core/report/late';
import type { Offer } from '../src/core/report/offer';
import type { Report, TableReport } from '../src/core/report/report';
import type { Answer, Inputs, Progress, QuestionName, Unpacked } from '../src/protocol/engine';
import type { DrawnPlot, Focus, HostFunctions, PanelState, ViewFunctions } from '../src/protocol/panel';
import { readView, type StoredView } from '../src/protocol/stored-view';

/** Gives undefined if one of its questions was cancelled. */
type Plotter = (report: Report) => Promise<DrawnPlot[] | undefined>;

/** All that the extension has said. */
export interface Shown {
  state?: PanelState;
  /** The last fitted report. */
  report?: Report;
  /** The table as it is now, which is newer than the report's while the model has an error. */
  table?: TableReport;
  offer?: Offer;
  progress?: Progress;
  focus?: Focus;
  /** What the last change did, for as long as the model stays as that left it. */
  remark?: { text: string; model: string };
}

export const editor = acquireVsCodeApi<StoredView>();
export const restoredView = readView(editor.getState());

let shown: Shown = {};
let hostState: PanelState;
let plotter: Plotter;
let onNewReport: ((none: undefined) => void) | undefined;
let unconfirmed: Model | undefined;
let arriving: Uint8Array | undefined;
let redraw: ((shown: Shown) => void) | undefined;

function show(change: Shown): void {
  shown = { ...shown, ...change };
  redraw?.(shown);
}

export const host = createBirpc<HostFunctions, ViewFunctions>(
  {
    showState: showHostState,
    showProgress: (progress) => show({ progress }),
    focus: (focus) => show({ focus }),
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

/** Asks for what the coefficients did not wait for. The engine puts any other question first. */
async function complete(first: Report): Promise<void> {
  for (const part of lateParts.filter((each) => each !== 'terms' || !first.terms)) {
    const late = (await host.ask('late', [part])) as Answer<'late'>;
    if (!late || shown.report?.coefficients !== first.coefficients) return;
    if (shown.report && !isRefusal(late)) show({ report: withLate(shown.report, late) });
  }
}

/** `drawPlots` makes the plots of a report. */
export function useShown(drawPlots: Plotter): Shown {
  plotter = drawPlots;
  const [value, setValue] = useState(shown);
  useEffect(() => {
    redraw = setValue;
    void host.ready();
  }, []);
  return value;
}

/** The next click builds on this one, so the model on screen changes at once and stays until the extension has caught up. */
export function edit(patch: Patch, gesture?: string): void {
  if (!shown.state) return;
  const own = (unconfirmed = applyPatch(shown.state.model, patch));
  show({ state: { ...shown.state, model: own, isBusy: true } });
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
  const answer = (await host.ask('leaveOut', [line])) as Answer<'leaveOut'>;
  if (!before || !answer || isRefusal(answer)) return;
  show({ remark: { text: answer.sentence, model: JSON.stringify(applyPatch(before, answer.patch)) } });
  edit(answer.patch);
}

export interface Asked<Name extends QuestionName> {
  /** The latest answer, kept while a newer one is awaited. */
  answer: Answer<Name>;
  status: 'waiting' | 'answered' | 'cancelled';
  retry: () => void;
}

/** Asks the engine, again whenever the report or the inputs change, and not without a report. An answer to an earlier question is dropped. */
export function useAnswer<Name extends QuestionName>(
  report: Report | undefined,
  name: Name,
  ...inputs: Inputs<Name>
): Asked<Name> {
  const [result, setResult] = useState<Omit<Asked<Name>, 'retry'>>({ answer: undefined, status: 'waiting' });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!report) return undefined;
    let isCurrent = true;
    setResult(({ answer }) => ({ answer, status: 'waiting' }));
    void host.ask(name, inputs).then((answer) => {
      if (isCurrent)
        setResult((last) =>
          answer === undefined || answer === null
            ? { ...last, status: 'cancelled' }
            : { answer: answer as Answer<Name>, status: 'answered' },
        );
    });
    return () => void (isCurrent = false);
  }, [report?.coefficients, name, JSON.stringify(inputs), attempt]);
  return { ...result, retry: () => setAttempt(attempt + 1) };
}

export function dismissRemark(): void {
  show({ remark: undefined });
}
