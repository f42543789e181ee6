import { type Refusal, refuse } from '../../base/refusal';
import { linesOf, listOf } from '../../base/wording';
import { distinctValues } from '../../design/classes';
import { findLevel } from '../../design/columns/references';
import { type Design, firstLines } from '../../design/design';
import { exclusionPatch } from '../../design/rows/exclusions';
import { strata } from '../../design/transforms/survival';
import type { Factor, NumberVariable } from '../../design/variable';
import { mostClasses } from '../../family/multinomial';
import { childrenOf } from '../../formula/syntax';
import type { Term } from '../../formula/terms';
import { type Codes, gather, indicesWhere, oneGroup } from '../../linalg/codes';
import { largest, product } from '../../linalg/vector';
import type { Spells } from './risk-sets';

const tieDigits = 10;

export function isStrata([atom, other]: Term): boolean {
  return !other && atom.expression.kind === 'call' && atom.expression.name === strata.name;
}

/** The value of the event's column that says that a duration ended, and its name. */
type Event = { value: number; name: string };

export function eventOf({ roles, unrestricted, model }: Design): Event | Refusal {
  const { parts = [], eventLevels, atom } = roles.target as NumberVariable;
  const values = distinctValues(parts[1], mostClasses);
  const names = eventLevels ?? values.map(String);
  const valueAt = (at: number): Event => ({ value: eventLevels ? at : values[at], name: names[at] });
  const { positive } = model.stored;
  if (positive !== undefined && findLevel(names, positive) >= 0) return valueAt(findLevel(names, positive));
  // The rows used may hold only one of the two.
  const { parts: whole = [] } = unrestricted.target as NumberVariable;
  const all = distinctValues(whole[1], mostClasses).filter(Number.isFinite);
  if (!eventLevels && all.join() === '1,2') return { value: 2, name: '2' };
  if (!eventLevels && values.every((value) => value === 0 || value === 1)) return { value: 1, name: '1' };
  if (names.length === 2 && (eventLevels ?? values.join() === '1,2')) return valueAt(1);
  const message = `The event of ${atom.label} must be 0 or 1, 1 or 2, a condition, or two texts, but it is ${listOf(names, 4)}. Say which counts as ended.`;
  return refuse('unsuitable-target', message, {
    fixes: names.slice(0, 4).map((name) => ({ title: `Ended if ${name}`, patch: { positive: name } })),
  });
}

/** The spells of some rows of the table or, without them, of the rows used. */
export function spellsOf(design: Design, event: number, rows?: Uint32Array): Spells {
  const { target, predictors, weights, frequency } = rows ? design.unrestricted : design.roles;
  const { values, parts = [], atom } = target as NumberVariable;
  const on = <Values extends Codes | Float64Array>(all: Values): Values => (rows ? gather(all, rows) : all);
  const [strataOf] = predictors.filter((each): each is Factor => isStrata([each.atom]));
  const exact = on(values);
  // Computed times that differ by rounding alone are ties, as under survival's timefix.
  const scale = 10 ** Math.max(0, tieDigits - Math.ceil(Math.log10(largest(exact) || 1)));
  const tied = (times: Float64Array): Float64Array => times.map((time) => Math.round(time * scale) / scale);
  const stops = tied(exact);
  const factors = [weights, frequency].flatMap((each) => (each ? [on(each.values)] : []));
  return {
    starts: childrenOf(atom.expression).length > 2 ? tied(on(parts[0].values)) : undefined,
    stops,
    events: on(parts[1].values).map((value) => Number(value === event)),
    strata: strataOf ? { codes: on(strataOf.codes), size: strataOf.levels.length } : oneGroup(stops.length),
    weights: factors.length ? factors.reduce((a, b) => product(a, b)) : undefined,
    frequencies: frequency && on(frequency.values),
  };
}

export function checkSpells(design: Design, { starts, stops, events }: Spells, eventName: string): Refusal | undefined {
  const { label } = design.roles.target.atom;
  const faulty = indicesWhere(stops.length, (row) => (starts ? stops[row] <= starts[row] : stops[row] < 0));
  const lines = firstLines(design, faulty);
  if (faulty.length > 0) {
    const fault = starts ? 'stops no later than it starts' : 'has a negative duration';
    const message = `${label} ${fault} on ${linesOf(lines, faulty.length)}. Correct it, or leave it out.`;
    const patch = exclusionPatch(design.store.table, design.model.stored, lines);
    const fixes = faulty.length === lines.length ? [{ title: `Leave out ${linesOf(lines, lines.length)}`, patch }] : [];
    return refuse('unsuitable-target', message, { line: lines[0], fixes });
  }
  if (design.model.formula.terms.filter(isStrata).length > 1)
    return refuse('formula-syntax', 'Put all strata in one term, as in strata(a, b).');
  const message = `${label} has no event: it is ${eventName} in none of the rows used, so there is nothing to model.`;
  return events.includes(1) ? undefined : refuse('unsuitable-target', message);
}
