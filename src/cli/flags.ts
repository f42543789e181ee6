import { InvalidArgumentError, Option, type Command } from 'commander';
import { findName, suggestName } from '../core/base/names';
import { isRefusal, refuse, type Refusal } from '../core/base/notice';
import { applyPatch, columnPatch, penaltyOf, type Model, type Patch } from '../core/model/model';
import { validateModel } from '../core/model/validate';

export interface Flags extends Pick<
  Model,
  'coding' | 'omit' | 'family' | 'positive' | 'solver' | 'se' | 'weights' | 'frequency' | 'missing'
> {
  model?: string;
  json?: boolean;
  fix?: boolean;
  threads?: number;
  reference?: string[];
  type?: string[];
  na?: string[];
  penalty?: NonNullable<Model['penalty']>['kind'];
  alpha?: number | 'cv';
  l1Ratio?: number;
  penalizeIntercept?: boolean;
  standardize?: boolean;
  delimiter?: string;
  decimal?: '.' | ',';
  encoding?: string;
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
  header?: boolean;
  skip?: number;
  unitsRow?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function toNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function toThreadCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 up.');
  return Number(text);
}

export function choice(flags: string, description: string, values: string[]): Option {
  return new Option(flags, description).choices(values);
}

export function addModelFlags(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .option('--model <path>', 'take the formula and options from a saved model; flags override it')
    .addOption(
      choice('--coding <coding>', 'auto drops one level without a penalty, and keeps all with one', [
        'auto',
        'treatment',
        'one-hot',
        'sum',
      ]),
    )
    .option('--reference <column=level>', 'the level to drop; repeatable', collect)
    .option('--type <column=type>', 'number, date, category or text; repeatable', collect)
    .option('--omit <design-column>', 'leave out one design column; repeatable', collect)
    .option('--fix', 'apply the recommended fixes until the design has full rank')
    .addOption(choice('--missing <rule>', 'drop the row, or make a missing category a level', ['drop', 'level']))
    .optionsGroup('Fit:')
    .addOption(
      choice('--family <family>', 'auto is binomial for two classes, else gaussian', [
        'auto',
        'gaussian',
        'binomial',
        'poisson',
      ]),
    )
    .option('--positive <level>', 'the class that counts as 1')
    .addOption(
      choice('--penalty <penalty>', 'the penalty on the coefficients', ['none', 'ridge', 'lasso', 'elastic-net']),
    )
    .option('--alpha <number|cv>', "the penalty's strength (default 1), or cv to cross-validate", (text) =>
      text === 'cv' ? text : toNumber(text),
    )
    .option('--l1-ratio <number>', 'the share of lasso in an elastic net (default 0.5)', toNumber)
    .option('--penalize-intercept', 'penalise the intercept too')
    .option('--standardize', 'penalise numeric columns at unit standard deviation')
    .addOption(choice('--solver <solver>', 'how the fit is computed', ['auto', 'normal-equation', 'gradient-descent']))
    .option('--se <kind>', 'standard errors: classical, hc1, hc3 or cluster:COLUMN')
    .option('--weights <column>', 'precision weights')
    .option('--frequency <column>', 'how many rows each row stands for')
    .optionsGroup('Reading:')
    .option(
      '--na <[column=]tokens>',
      'comma-separated texts that mean missing, in place of the defaults; repeatable',
      collect,
    )
    .option('--delimiter <character>', 'the character between cells, or "tab"', (text) =>
      text === 'tab' || text === '\\t' ? '\t' : text,
    )
    .addOption(choice('--decimal <mark>', 'the decimal mark', ['.', ',']))
    .option('--encoding <name>', 'such as windows-1252 (default utf-8, or what a byte-order mark says)')
    .addOption(choice('--date-order <order>', 'for dates that read both ways', ['dmy', 'mdy', 'ymd']))
    .option('--header', 'the first row holds names, whatever it looks like')
    .option('--no-header', 'the first row is data, and the columns are V1, V2, …')
    .option('--skip <lines>', 'lines above the header', toNumber)
    .option('--units-row', 'skip the row under the header')
    .option('--threads <count>', 'the most threads that parse a large file', toThreadCount)
    .optionsGroup('Output:');
}

/** Applies the flags that can be understood without the file's names. */
export function applyFlags(base: Model, formula: string | undefined, flags: Flags): Model | Refusal {
  const {
    coding,
    family,
    positive,
    solver,
    se,
    weights,
    frequency,
    missing,
    delimiter,
    decimal,
    encoding,
    dateOrder,
    header,
    skip,
  } = flags;
  const given = <Part extends object>(part: Part): Part | undefined =>
    Object.values(part).some((value) => value !== undefined) ? part : undefined;
  const tuning = {
    alpha: flags.alpha,
    l1Ratio: flags.l1Ratio,
    intercept: flags.penalizeIntercept,
    standardize: flags.standardize,
  };
  const read = given({ delimiter, decimal, encoding, dateOrder, header, skip, units: flags.unitsRow });
  const omit = flags.omit && [...(base.omit ?? []), ...flags.omit];
  const patch: Patch = {
    formula,
    coding,
    omit,
    family,
    positive,
    solver,
    se,
    weights,
    frequency,
    missing,
    read,
    penalty: given({ kind: flags.penalty, ...tuning }),
  };
  const model = validateModel(applyPatch(base, JSON.parse(JSON.stringify(patch)) as Patch));
  if (isRefusal(model) || penaltyOf(model).kind !== 'none' || (flags.alpha ?? flags.l1Ratio) === undefined)
    return model;
  return refuse(
    'usage',
    '--alpha and --l1-ratio tune a penalty, and this model has none. Add --penalty ridge, lasso or elastic-net.',
  );
}

/** Applies the flags of the form COLUMN=VALUE. The split is at the first = that ends a column's name. */
export function applyColumnFlags(base: Model, flags: Flags, names: string[]): Model | Refusal {
  let model = base;
  const split = (text: string): [string, string] | undefined => {
    for (const { index } of text.matchAll(/=/g)) {
      const name = text.slice(0, index);
      const column =
        findName(names, name) < 0 ? findName(names, name.replace(/^`(.*)`$/s, '$1')) : findName(names, name);
      if (column >= 0 || /^(C|factor)\(.*\)$/s.test(name)) return [names[column] ?? name, text.slice(index + 1)];
    }
    return undefined;
  };
  let everywhere: string[] | undefined;
  const stated = new Map<string, string[]>();
  for (const flag of ['type', 'reference', 'na'] as const) {
    for (const text of flags[flag] ?? []) {
      const [name, value] = split(text) ?? [undefined, text];
      const tokens = value.split(',').filter(Boolean);
      if (name !== undefined) {
        if (flag === 'na') stated.set(name, [...(stated.get(name) ?? []), ...tokens]);
        model = applyPatch(model, columnPatch(model, name, { [flag]: flag === 'na' ? stated.get(name) : value }));
      } else if (flag === 'na' && !/\w=/.test(text)) everywhere = [...(everywhere ?? []), ...tokens];
      else {
        const [written] = text.split('=');
        return refuse(
          'unknown-column',
          `--${flag} takes COLUMN=VALUE, and the file has no column ${written} with = after it. ${suggestName(names, written)}`,
        );
      }
    }
  }
  return validateModel(everywhere ? applyPatch(model, { read: { na: everywhere } }) : model);
}
