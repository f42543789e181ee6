import { InvalidArgumentError } from 'commander';
import { families, linkNames } from '../../core/family/families';
import { errorUsages } from '../../core/inference/errors/kinds';
import type { Exclusion, Model, ReadOptions } from '../../core/model/model';
import { penaltyKinds } from '../../core/model/options';
import type { Patch } from '../../core/model/patch';

/** A flag that sets one key of the model. */
export interface ModelFlag {
  /** As in the help. */
  usage: string;
  description: string;
  key: [keyof Model] | ['read', keyof ReadOptions] | ['penalty', keyof NonNullable<Model['penalty']>];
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

/** By the heading under which the help lists them. */
export const modelFlags: Record<'Model' | 'Fit' | 'Reading', ModelFlag[]> = {
  Model: [
    {
      usage: '--coding <coding>',
      description: 'auto drops one level without a penalty, and keeps all with one',
      key: ['coding'],
      choices: ['auto', 'treatment', 'one-hot', 'sum'],
    },
    {
      usage: '--omit <design-column>',
      description: 'leave out one design column; repeatable',
      key: ['omit'],
      isList: true,
    },
    {
      usage: '--where <condition>',
      description: 'use the rows on which this is true, such as "size < 300"',
      key: ['where'],
    },
    {
      usage: '--exclude-line <line>',
      description: 'leave out the row on this line of the file; repeatable',
      key: ['excluded'],
      isList: true,
      parse: (text) => ({ line: Number(text) }),
      spell: ({ line }: Exclusion) => String(line),
    },
    {
      usage: '--missing <rule>',
      description: 'drop the row; make a missing category a level; or that, and fill and mark a missing number',
      key: ['missing'],
      choices: ['drop', 'level', 'fill'],
    },
    { usage: '--time <column>', description: 'what orders the rows: dates, periods or numbers', key: ['time'] },
    { usage: '--unit <column>', description: "a panel's units", key: ['unit'] },
    { usage: '--test-where <condition>', description: 'fit on the other rows, and score these', key: ['testWhere'] },
    { usage: '--folds-by <column>', description: 'keep each of its values in one fold', key: ['foldsBy'] },
  ],
  Fit: [
    {
      usage: '--family <family>',
      description:
        'auto is binomial for two classes or cbind(), multinomial for more, poisson for a count with offset(log()), else gaussian',
      key: ['family'],
      choices: ['auto', ...families.map(({ name }) => name)],
    },
    {
      usage: '--link <link>',
      description: "how the mean follows from the terms (default: the family's first)",
      key: ['link'],
      choices: linkNames,
    },
    { usage: '--positive <level>', description: 'the class that counts as 1, against all others', key: ['positive'] },
    {
      usage: '--threshold <probability>',
      description: 'from which that class is predicted (default 0.5)',
      key: ['threshold'],
      parse: toNumber,
    },
    {
      usage: '--horizon <time>',
      description: 'for Surv(): give the chance of lasting past this (default: the median duration)',
      key: ['horizon'],
      parse: toNumber,
    },
    {
      usage: '--penalty <penalty>',
      description: 'the penalty on the coefficients',
      key: ['penalty', 'kind'],
      choices: penaltyKinds,
    },
    {
      usage: '--alpha <number|cv>',
      description: "the penalty's strength (default 1), or cv to cross-validate",
      key: ['penalty', 'alpha'],
      parse: (text) => (text === 'cv' ? text : toNumber(text)),
    },
    {
      usage: '--l1-ratio <number>',
      description: 'the share of lasso in an elastic net (default 0.5)',
      key: ['penalty', 'l1Ratio'],
      parse: toNumber,
    },
    { usage: '--penalize-intercept', description: 'penalise the intercept too', key: ['penalty', 'intercept'] },
    {
      usage: '--standardize',
      description: 'penalise numeric columns at unit standard deviation',
      key: ['penalty', 'standardize'],
    },
    {
      usage: '--solver <solver>',
      description: 'how the fit is computed',
      key: ['solver'],
      choices: ['auto', 'normal-equation', 'gradient-descent'],
    },
    { usage: '--se <kind>', description: `standard errors: ${errorUsages.join(', ')}`, key: ['se'] },
    { usage: '--weights <column>', description: 'precision weights', key: ['weights'] },
    { usage: '--frequency <column>', description: 'how many rows each row stands for', key: ['frequency'] },
  ],
  Reading: [
    {
      usage: '--sheet <name>',
      description: "a workbook's sheet (default: the first that holds a table)",
      key: ['read', 'sheet'],
    },
    {
      usage: '--delimiter <character>',
      description: 'the character between cells, "tab", or "spaces" for any run of them',
      key: ['read', 'delimiter'],
      parse: (text) => (text === 'tab' || text === '\\t' ? '\t' : text),
    },
    { usage: '--decimal <mark>', description: 'the decimal mark', key: ['read', 'decimal'], choices: ['.', ','] },
    {
      usage: '--encoding <name>',
      description: 'such as windows-1252 (default utf-8, or what a byte-order mark says)',
      key: ['read', 'encoding'],
    },
    {
      usage: '--date-order <order>',
      description: 'for dates that read both ways',
      key: ['read', 'dateOrder'],
      choices: ['dmy', 'mdy', 'ymd'],
    },
    { usage: '--header', description: 'the first row holds names, whatever it looks like', key: ['read', 'header'] },
    {
      usage: '--no-header',
      description: 'the first row is data, and the columns are V1, V2, …',
      key: ['read', 'header'],
    },
    { usage: '--skip <lines>', description: 'lines above the header', key: ['read', 'skip'], parse: toNumber },
    {
      usage: '--rows <count>',
      description: 'read only the first so many rows',
      key: ['read', 'rows'],
      parse: toNumber,
    },
    { usage: '--units-row', description: 'skip the row under the header', key: ['read', 'units'] },
    { usage: '--no-units-row', description: 'read every row under the header as data', key: ['read', 'units'] },
    {
      usage: '--row-names',
      description: "a cell more than the header has is a row's first",
      key: ['read', 'rowNames'],
    },
    {
      usage: '--no-row-names',
      description: "a cell more than the header has is a row's last",
      key: ['read', 'rowNames'],
    },
    { usage: '--pad', description: 'a row that lacks its last cells gets gaps there (default)', key: ['read', 'pad'] },
    { usage: '--no-pad', description: 'such a row is left out', key: ['read', 'pad'] },
    { usage: '--one-table', description: 'read on past a second header', key: ['read', 'oneTable'] },
    {
      usage: '--totals <rule>',
      description: 'what becomes of rows of totals',
      key: ['read', 'totals'],
      choices: ['drop', 'keep'],
    },
  ],
};

export const everyModelFlag = Object.values(modelFlags).flat();

export function valueAt(model: Model | Patch, key: ModelFlag['key']): unknown {
  return key.reduce<unknown>((part, name) => (part as Record<string, unknown> | null | undefined)?.[name], model);
}
