// Reads the options of a call, and points at one that is not what it should be.
import type { Span } from '../../base/refusal';
import { formatCount } from '../../base/wording';
import { fail } from '../../formula/fault';
import { literalsOf, numberOf } from '../../formula/literal';
import { quoteText } from '../../formula/tokens';
import { parseDate } from '../../table/grammar/dates';
import type { Call } from './transform';

export function wholeOption(call: Call, name: string, least: number, most: number): number | undefined {
  const option = call.option(name);
  const value = option && numberOf(option);
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return value;
  return call.fail(`${name} must be a whole number from ${least} to ${formatCount(most)}.`, name);
}

export function flagOption(call: Call, name: string): boolean | undefined {
  const option = call.option(name);
  const value = option && numberOf(option);
  if (value === undefined) return undefined;
  return value === 0 || value === 1 ? value === 1 : call.fail(`${name} must be TRUE or FALSE.`, name);
}

/** Places on the scale of the first input, in order. Those of a date are texts. */
export function placesOption(call: Call, name: string): number[] | undefined {
  const option = call.option(name);
  if (!option) return undefined;
  const value = call.value(0);
  const isDate = value.kind === 'number' && value.isDate;
  const places = literalsOf(option).map((each) =>
    typeof each === 'number' ? each : isDate ? dateOf(each, option) : NaN,
  );
  if (places.some(Number.isNaN)) call.fail(`${name} must be numbers, as in c(10, 20).`, name);
  return places.sort((a, b) => a - b);
}

export function textsOption(call: Call, name: string): string[] | undefined {
  const option = call.option(name);
  return option && literalsOf(option).map(String);
}

/** A date in a formula has its year first, since any other order reads in two ways. */
export function dateOf(text: string, place: Span): number {
  const days = /^\d{4}\D/.test(text) ? parseDate(text, 'ymd') : NaN;
  return Number.isNaN(days)
    ? fail('formula-syntax', `${quoteText(text)} is not a date. Write it as '2021-09-01'.`, place)
    : days;
}
