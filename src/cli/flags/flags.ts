import { InvalidArgumentError, Option, type Command } from 'commander';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import type { Model } from '../../core/model/model';
import { errorsOf, penaltyOf } from '../../core/model/options';
import { applyPatch, type Patch } from '../../core/model/patch';
import { validateModel } from '../../core/model/validate';
import type { ColumnFlags } from './column-flags';
import { everyModelFlag, valueAt } from './model-flags';

/** The flags that every command takes. Those of the model are there too, under commander's names for them. */
export interface Flags extends ColumnFlags {
  model?: string;
  json?: boolean;
  markdown?: boolean;
  all?: boolean;
  output?: string;
  fix?: boolean;
  collapse?: boolean;
  threads?: number;
  positive?: string;
  se?: string;
  cluster?: string[];
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function toThreadCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 up.');
  return Number(text);
}

export function addFlags(command: Command): Command {
  const group = (title: string): Command => {
    command.optionsGroup(`${title}:`);
    for (const { usage, help, choices, parse, isList } of everyModelFlag.filter(({ heading }) => heading === title)) {
      const option = new Option(usage, help);
      if (isList) option.argParser(collect);
      else if (parse) option.argParser(parse);
      command.addOption(choices ? option.choices(choices) : option);
    }
    return command;
  };
  group('Model')
    .option('--reference <column=level>', 'the level to drop; repeatable', collect)
    .option('--type <column=type>', 'number, date, category, text or tags; repeatable', collect)
    .option('--collapse', 'read each group of one-hot columns as one category')
    .option('--model <path>', 'take the formula and options from a saved model; flags override it')
    .option('--fix', 'apply the recommended fixes until the design has full rank');
  group('Fit').option('--cluster <column>', 'cluster the errors by this column; twice for two ways', collect);
  return group('Reading')
    .option(
      '--na <[column=]tokens>',
      'comma-separated texts that mean missing, in place of the defaults; repeatable',
      collect,
    )
    .option('--also-na <[column=]tokens>', 'more texts that mean missing, beside the defaults; repeatable', collect)
    .option('--blank <column=rule>', 'level or missing: what an empty cell of a category is; repeatable', collect)
    .option('--percent <column=rule>', 'share or points: whether 12% is 0.12 or 12; repeatable', collect)
    .option('--threads <count>', 'the most threads that parse a large file', toThreadCount)
    .optionsGroup('Output:');
}

/** Applies the flags that can be understood without the file's names. */
export function applyFlags(base: Model, formula: string | undefined, flags: Flags): Model | Refusal {
  let model = formula === undefined ? base : { ...base, formula };
  let isTuned = false;
  for (const { name, key, isList, parse } of everyModelFlag) {
    const given = (flags as Record<string, unknown>)[name];
    if (given === undefined) continue;
    const value = isList
      ? [valueAt(base, key) ?? [], (given as string[]).map((text) => parse?.(text) ?? text)].flat()
      : given;
    model = applyPatch(model, key.reduceRight<unknown>((inner, part) => ({ [part]: inner }), value) as Patch);
    isTuned ||= key[1] === 'alpha' || key[1] === 'l1Ratio';
  }
  const [cluster, secondCluster, ...more] = new Set(
    [errorsOf({ version: 1, se: flags.se }).cluster ?? [], flags.cluster ?? []].flat(),
  );
  if (more.length > 0) return refuse('usage', 'Errors can be clustered one way or two. Give --cluster at most twice.');
  if (flags.cluster && flags.se !== undefined && !flags.se.startsWith('cluster:'))
    return refuse('usage', `--se ${flags.se} and --cluster contradict each other. Give one of them.`);
  if (flags.cluster ?? flags.se)
    model = applyPatch(model, {
      se: flags.cluster ? `cluster:${cluster}` : flags.se,
      secondCluster: flags.cluster && secondCluster ? secondCluster : null,
    });
  const valid = validateModel(model);
  if (isRefusal(valid) || penaltyOf(valid).kind !== 'none' || !isTuned) return valid;
  return refuse(
    'usage',
    '--alpha and --l1-ratio tune a penalty, and this model has none. Add --penalty ridge, lasso or elastic-net.',
  );
}

/** commander would keep the last of two values in silence. A flag that collects a list may repeat. */
export function refuseContradictions(command: Command): void {
  const seen = new Map<string, string>();
  for (const option of command.options.filter(({ parseArg }) => parseArg !== collect)) {
    command.on(`option:${option.name()}`, (value?: string) => {
      const earlier = seen.get(option.attributeName());
      const written = [option.long, value ?? []].flat().join(' ');
      if (earlier !== undefined && earlier !== written)
        command.error(`${earlier} and ${written} contradict each other. Give one of them.`);
      seen.set(option.attributeName(), written);
    });
  }
}
