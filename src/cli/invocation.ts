import { basename, dirname, resolve } from 'node:path';
import type { DataSet } from '../core/analysis/data-set';
import type { FittedModel } from '../core/analysis/fit';
import type { Notice } from '../core/base/notice';
import { type Fix, isRefusal, type Refusal, refuse } from '../core/base/refusal';
import { collapseFix } from '../core/findings/group-fixes';
import type { Model } from '../core/model/model';
import { applyPatch } from '../core/model/patch';
import { briefNotices, caveats, type WriteUp, type WriteUpOptions } from '../core/report/write-up/document';
import { toMarkdown, toTerminal } from '../core/report/write-up/printers';
import { defaultThreads, Loader } from '../engine/loader';
import { readModelFile } from '../engine/model-file';
import { writePieces } from '../engine/write-file';
import { applyColumnFlags, checkLevelFlags } from './flags/column-flags';
import { applyFlags, type Flags } from './flags/flags';
import { waysOutText } from './flags/ways-out';
import { jsonPieces, output, printData, printLines, showProgress } from './terminal';

/** One run of a command. */
export class Invocation<Extra = unknown> {
  /** As far as it has been built. */
  model: Model = { version: 1 };
  private loader?: Loader;

  constructor(
    private readonly file: string | undefined,
    public formula: string | undefined,
    readonly flags: Flags & Extra,
  ) {}

  /** Builds the model from the saved one and the flags, and reads the file. */
  async open(needsFormula = true): Promise<Opened | Refusal> {
    const { file, formula, flags } = this;
    const saved = flags.model === undefined ? ({ version: 1 } as Model) : readModelFile(flags.model);
    if (isRefusal(saved)) return saved;
    const path =
      file ??
      (flags.model !== undefined && saved.data !== undefined ? resolve(dirname(flags.model), saved.data) : undefined);
    if (path === undefined)
      return refuse('usage', 'Name the CSV to read, or a saved model that points to one (--model).');
    const plain = this.adopt(applyFlags({ ...saved, data: undefined }, formula, flags));
    if (isRefusal(plain)) return plain;
    if (needsFormula && plain.formula === undefined)
      return refuse(
        'usage',
        'Give a formula after the file, such as "price ~ size + city", or a saved model (--model).',
      );

    const loader = (this.loader ??= new Loader({ path }, defaultThreads(flags.threads)));
    const bare = await loader.load(plain, showProgress);
    const groups = flags.collapse && !isRefusal(bare) ? bare.survey.categories() : [];
    const grouped = groups.length ? applyPatch(plain, collapseFix('', groups, plain).patch) : plain;
    const first = groups.length ? await loader.load(grouped, showProgress) : bare;
    const model = this.adopt(isRefusal(first) ? first : applyColumnFlags(grouped, flags, first.store.scope()));
    if (isRefusal(model)) return model;
    const data = await loader.load(model, showProgress);
    if (isRefusal(data)) return data;
    if (model.formula === undefined) return { path, loader, data, model };
    const design = (flags.reference ?? flags.positive) === undefined ? undefined : data.design(model);
    const refusal = design && (isRefusal(design) ? design : checkLevelFlags(design, flags));
    const fixed = this.adopt(refusal ?? (flags.fix ? data.fixAll(model, showProgress) : model));
    return isRefusal(fixed) ? fixed : { path, loader, data, model: fixed };
  }

  async fit(): Promise<(FittedModel & Opened) | Refusal> {
    const opened = await this.open();
    if (isRefusal(opened)) return opened;
    const fitted = opened.data.fit(opened.model, showProgress);
    return isRefusal(fitted) ? fitted : { ...fitted, ...opened };
  }

  /** Writes a command's result to standard output or the `--output` file, which must be none of the `inputs`. */
  async deliver(result: Iterable<string> | { json: object }, ...inputs: string[]): Promise<0 | Refusal> {
    const { output, model } = this.flags;
    const pieces = 'json' in result ? jsonPieces(result.json, output !== undefined) : result;
    if (output === undefined) return printData(pieces).then(() => 0);
    const written = await writePieces(output, pieces, [...inputs, model ?? []].flat(), showProgress);
    return written === true ? 0 : written;
  }

  /** Prints a result as JSON, as Markdown, or for the terminal with its notices apart. */
  async show(result: { notices: Notice[] }, write: (options: WriteUpOptions) => WriteUp): Promise<void> {
    const { json, markdown, all } = this.flags;
    if (json) return printData(jsonPieces(result));
    const spellFixes = (fixes: Fix[]): string[] => waysOutText({ fixes }, this.model).map((line) => line.trim());
    const options = { fileName: basename(this.file ?? this.flags.model ?? ''), isWhole: all, spellFixes };
    if (markdown) return printData([toMarkdown([...write(options), ...caveats(result.notices, options)])]);
    printLines(output, toTerminal(write(options)));
    this.printNotices(result.notices);
  }

  printNotices(notices: Notice[]): void {
    const { shown, rest } = briefNotices(notices, this.flags.all);
    const lines = shown.flatMap((notice) => [
      `notice (${notice.code}): ${notice.message}`,
      ...waysOutText(notice, this.model),
    ]);
    printLines(process.stderr, rest ? [...lines, rest] : lines);
  }

  private adopt(model: Model | Refusal): Model | Refusal {
    if (!isRefusal(model)) this.model = model;
    return model;
  }
}

export interface Opened {
  path: string;
  loader: Loader;
  data: DataSet;
  model: Model;
}
