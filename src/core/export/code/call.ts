import type { Sample } from '../../design/transforms/sample';
import type { CallWriter, Code, Writer } from '../../design/transforms/spelling';
import { transformOf } from '../../design/transforms/transforms';
import type { Value } from '../../design/transforms/value';
import { toAtom } from '../../formula/atom';
import type { CallExpression } from '../../formula/syntax';
import { range } from '../../linalg/vector';
import { listIn, literalIn } from '../literal';
import { asCondition } from './conditions';
import {
  asNumber,
  asText,
  bracketed,
  type CodeOperand,
  type Context,
  inEveryRow,
  type Operand,
  relabel,
} from './operand';

/** Lets a transform write itself. */
export function spellCall(
  expression: CallExpression,
  inputs: CodeOperand[],
  learned: unknown,
  context: Context,
  termSample?: Sample,
): Code {
  const { definitions } = context;
  const { language } = definitions;
  const { spelling } = transformOf(expression);
  const numbers = (input: number): Code => asNumber(inputs[input], context);
  const writer: CallWriter = {
    ...partsOfCall(expression, inputs),
    numbers,
    number: (input) => numbers(input).text,
    operand: (input) => bracketed(numbers(input)),
    condition: (input) => inEveryRow(asCondition(inputs[input], context), context).text,
    texts: (input) => asText(inputs[input], context).text,
    relabel: (input, levels, labels = levels) => relabel(inputs[input], levels, labels, context),
    termSample,
    literal: (item) => literalIn(language, item),
    list: (items) => listIn(language, items),
    define: (helper) => definitions.use(helper),
    load: (line) => void definitions.imports.add(line),
    named: (suffix, write) => definitions.shorten(toAtom(expression).sources.at(0), suffix, write, numbers(0).text),
  };
  const written = spelling[language]?.(writer, learned);
  if (written === undefined) throw new Error(`${expression.name} has no spelling in ${language}.`);
  const bounds = spelling.keepsIntegers ? inputs.flatMap(({ bound }) => bound ?? []) : [];
  return {
    isScalar: inputs.every(({ isScalar }) => isScalar),
    bound: bounds.length > 0 ? Math.max(...bounds) : undefined,
    along: spelling.isCurve ? numbers(0) : undefined,
    ...(typeof written === 'string' ? { text: written, kind: 'number' } : written),
  };
}

/** What a writer gives in every language. */
export function partsOfCall<Written>(
  { options }: CallExpression,
  inputs: Operand<Written>[],
): Pick<Writer<Written>, 'inputs' | 'value' | 'option' | 'input'> {
  return {
    inputs: range(inputs.length),
    value: (input) => inputs[input].value() as Value,
    option: (name) => options.find((each) => each.name === name)?.value,
    input: (input) => inputs[input],
  };
}
