import { InvalidArgumentError, Option } from 'commander';
import { families, linkNames } from '../../core/family/families';
import { errorUsages } from '../../core/inference/errors/kinds';
import type { Exclusion, Model, ReadOptions } from '../../core/model/model';
import { penaltyKinds } from '../../core/model/options';

/** A flag that sets one key of the model. */
interface ModelFlag {
  help: string;
  /** By default the flag's own name, which for a flag of reading is under `read`. */
  key?: [keyof Model] | ['read', keyof ReadOptions] | ['penalty', keyof NonNullable<Model['penalty']>];
  choices?: string[];
  parse?: (text: string) => unknown;
  /** Each use adds an item to a list. */
  isList?: boolean;
  /** How the flag spells an item of that list, if that is no text. */
  spell?: (item: never) => string;
}

function toNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** By the heading under which the help lists them, and by their usage. */
const modelFlags: Record<'Model' | 'Fit' | 'Reading', Record<string, ModelFlag>> = {
  Model: {
    '--coding <coding>': {
      help: 'auto drops one level without a penalty, and keeps all with one',
      choices: ['auto', 'treatment', 'one-hot', 'sum'],
    },
    '--omit <design-column>': { help: 'leave out one design column; repeatable', isList: true },
    '--where <condition>': { help: 'use the rows on which this is true, such as "size < 300"' },
    '--exclude-line <line>': {
      help: 'leave out the row on this line of the file; repeatable',
      key: ['excluded'],
      isList: true,
      parse: (text) => ({ line: Number(text) }),
      spell: ({ line }: Exclusion) => String(line),
    },
    '--missing <rule>': {
      help: 'drop the row; make a missing category a level; or that, and fill and mark a missing number',
      choices: ['drop', 'level', 'fill'],
    },
    '--time <column>': { help: 'what orders the rows: dates, periods or numbers' },
    '--unit <column>': { help: "a panel's units" },
    '--test-where <condition>': { help: 'fit on the other rows, and score these' },
    '--folds-by <column>': { help: 'keep each of its values in one fold' },
  },
  Fit: {
    '--family <family>': {
      help: 'auto is binomial for two classes or cbind(), multinomial for more, poisson for a count with offset(log()), else gaussian',
      choices: ['auto', ...families.map(({ name }) => name)],
    },
    '--link <link>': { help: "how the mean follows from the terms (default: the family's first)", choices: linkNames },
    '--positive <level>': { help: 'the class that counts as 1, against all others' },
    '--threshold <probability>': { help: 'from which that class is predicted (default 0.5)', parse: toNumber },
    '--horizon <time>': {
      help: 'for Surv(): give the chance of lasting past this (default: the median duration)',
      parse: toNumber,
    },
    '--penalty <penalty>': { help: 'the penalty on the coefficients', key: ['penalty', 'kind'], choices: penaltyKinds },
    '--alpha <number|cv>': {
      help: "the penalty's strength (default 1), or cv to cross-validate",
      key: ['penalty', 'alpha'],
      parse: (text) => (text === 'cv' ? text : toNumber(text)),
    },
    '--l1-ratio <number>': {
      help: 'the share of lasso in an elastic net (default 0.5)',
      key: ['penalty', 'l1Ratio'],
      parse: toNumber,
    },
    '--penalize-intercept': { help: 'penalise the intercept too', key: ['penalty', 'intercept'] },
    '--standardize': { help: 'penalise numeric columns at unit standard deviation', key: ['penalty', 'standardize'] },
    '--solver <solver>': { help: 'how the fit is computed', choices: ['auto', 'normal-equation', 'gradient-descent'] },
    '--se <kind>': { help: `standard errors: ${errorUsages.join(', ')}` },
    '--weights <column>': { help: 'precision weights' },
    '--frequency <column>': { help: 'how many rows each row stands for' },
  },
  Reading: {
    '--sheet <name>': { help: "a workbook's sheet (default: the first that holds a table)" },
    '--delimiter <character>': {
      help: 'the character between cells, "tab", or "spaces" for any run of them',
      parse: (text) => (text === 'tab' || text === '\\t' ? '\t' : text),
    },
    '--decimal <mark>': { help: 'the decimal mark', choices: ['.', ','] },
    '--encoding <name>': { help: 'such as windows-1252 (default utf-8, or what a byte-order mark says)' },
    '--date-order <order>': { help: 'for dates that read both ways', choices: ['dmy', 'mdy', 'ymd'] },
    '--header': { help: 'the first row holds names, whatever it looks like' },
    '--no-header': { help: 'the first row is data, and the columns are V1, V2, …' },
    '--skip <lines>': { help: 'lines above the header', parse: toNumber },
    '--rows <count>': { help: 'read only the first so many rows', parse: toNumber },
    '--units-row': { help: 'skip the row under the header', key: ['read', 'units'] },
    '--no-units-row': { help: 'read every row under the header as data', key: ['read', 'units'] },
    '--row-names': { help: "a cell more than the header has is a row's first" },
    '--no-row-names': { help: "a cell more than the header has is a row's last" },
    '--pad': { help: 'a row that lacks its last cells gets gaps there (default)' },
    '--no-pad': { help: 'such a row is left out' },
    '--one-table': { help: 'read on past a second header' },
    '--totals <rule>': { help: 'what becomes of rows of totals', choices: ['drop', 'keep'] },
  },
};

export const everyModelFlag = Object.entries(modelFlags).flatMap(([heading, flags]) =>
  Object.entries(flags).map(([usage, flag]) => {
    const name = new Option(usage).attributeName();
    return { key: heading === 'Reading' ? ['read', name] : [name], ...flag, heading, usage, name };
  }),
);

export function valueAt(model: Model, key: string[]): unknown {
  return key.reduce<unknown>((part, name) => (part as Record<string, unknown> | undefined)?.[name], model);
}
