#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { isRefusal, type Refusal, refuse } from '../core/base/refusal';
import { scriptTargets } from '../core/export/targets';
import { refuseMemory } from '../engine/memory';
import { type Ending, runCheck, runDesign, runEffects, runEncodings, runExport, runFit } from './commands';
import { runCompare } from './compare';
import { addFlags, collect, refuseContradictions } from './flags/flags';
import { waysOutText } from './flags/ways-out';
import { Invocation } from './invocation';
import { runPredict } from './predict';
import { jsonPieces, output, printData, printLines } from './terminal';
import { version } from '../../package.json';

const program = new Command('fullrank')
  .description('Fit a model to a CSV, and find its linearly dependent columns.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => undefined })
  .addHelpText(
    'after',
    '\nExample:\n  fullrank fit houses.csv "log(price) ~ log(size) + city"\n\nExit status: 0 done, 1 check found an exact dependency, 2 refused.',
  );

function define<Extra>(
  name: string,
  description: string,
  run: (invocation: Invocation<Extra>, more: string[]) => Ending,
): Command {
  const command = program
    .command(name)
    .description(description)
    .argument('[file]', 'a CSV or TSV, which may be gzipped; Parquet, or a folder of it; .xlsx; - for standard input')
    .argument('[formula]', 'such as "price ~ size + city"');
  return addFlags(command)
    .option('--json', 'print the report as JSON')
    .option('--all', 'cut no list short')
    .action(async () => {
      const [file, formula, ...more] = command.args;
      const invocation = new Invocation<Extra>(file, formula, command.opts());
      const outcome = await run(invocation, more);
      if (isRefusal(outcome)) printRefusal(outcome, invocation);
      else process.exitCode = outcome;
    });
}

const unseenOption = (help: string): Option =>
  new Option('--unseen <rule>', help).choices(['missing', 'zeros', 'error']);

define(
  'check',
  'list the exact dependencies among the columns or, with a formula, in its design matrix',
  runCheck,
).option('--target <column>', 'rank the columns by what each explains of this one, and look for leaks');
define('fit', 'fit the model and print its coefficients', runFit).option(
  '--held-out',
  'give the held-out score, however large the table',
);
define('compare', 'fit several models, and set their figures and coefficients side by side', runCompare)
  .argument('[formulas...]', 'the other models')
  .option('--common-rows', 'fit all on the rows that they share');
define('effects', "give each column's adjusted means and their differences, or its average slope", runEffects)
  .option('--of <column>', 'this column only')
  .option('--by <column>', 'under each level of this column');
define('design', 'print the design matrix as CSV', runDesign)
  .option('--with-line', "add each row's line in the file as a last column")
  .option('--with-target', 'add the target as a last column');
define('encodings', 'fit the model under each choice of dropped level', runEncodings);
define('export', 'print a script that reads the file and fits the model, or SQL that scores a table', runExport)
  .option('--to <target>', scriptTargets.map(({ name }) => name).join(', '))
  .option('--table <name>', 'the table that SQL scores (default: data)')
  .addOption(unseenOption('in SQL, for a level that training lacked: NULL, every indicator 0, or stop'));
define('predict', 'predict each row of another CSV, or one typed row', runPredict)
  .option('--on <new>', 'the CSV to predict')
  .option('--at <column=value>', 'a cell of one row to predict instead; repeatable', collect)
  .option('--with-input', 'print every row of that file with its own cells, then its prediction')
  .addOption(unseenOption('for a level that training lacked: no prediction, every indicator 0, or refuse'));

for (const command of program.commands)
  if (['design', 'export', 'predict'].includes(command.name()))
    command.option('--output <file>', 'write to this file, as UTF-8');
  else command.addOption(new Option('--markdown', 'print a write-up, as for a pull request').conflicts('json'));

function printRefusal({ error }: Refusal, invocation?: Invocation): void {
  const { span, field } = error;
  const model = invocation?.model;
  const formula = field ? model?.[field] : invocation?.formula;
  const pointer =
    span && formula !== undefined && formula.length < 160 && span.end <= formula.length
      ? [`  ${formula}`, `  ${' '.repeat(span.start)}${'^'.repeat(Math.max(1, span.end - span.start))}`]
      : [];
  printLines(process.stderr, [`fullrank: ${error.message}`, ...pointer, ...(model ? waysOutText(error, model) : [])]);
  if (process.argv.includes('--json')) void printData(jsonPieces({ error }));
  process.exitCode = 2;
}

// A reader that has left changes nothing about the result, and so nothing about the exit status.
process.stderr.on('error', () => undefined);
output.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  printLines(process.stderr, [`fullrank: The output could not be written: ${error.message}`]);
  process.exit(2);
});

// Everything is written by then, and Node would go on to free a large heap piece by piece.
process.once('beforeExit', () => process.exit());

for (const command of program.commands) refuseContradictions(command);

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError))
    printRefusal(refuseMemory(error) ?? refuse('internal', `Fullrank failed, which is a bug: ${String(error)}.`));
  else if (error.code === 'commander.help') process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error.exitCode !== 0)
    printRefusal(refuse('usage', `${error.message.replace(/^error: /, '').replaceAll('\n', ' ')} (see --help)`));
});
