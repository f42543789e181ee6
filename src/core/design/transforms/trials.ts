import { pairwise } from './arithmetic';
import { inBoth } from './spelling';
import type { Transform } from './transform';

export const successesAndFailures: Transform = {
  name: 'cbind',
  summary: 'a target of successes and failures',
  parameters: ['successes', 'failures'],
  isOutermost: true,
  apply(call) {
    const successes = call.numbers(0);
    const failures = call.numbers(1);
    // A row with a negative count must stay, to be refused with its line.
    const values = pairwise(successes, failures, (yes, no) =>
      Math.min(yes, no) < 0 ? 0 : (yes + 0 * no) / (yes + no),
    );
    const parts = [
      { name: 'successes', values: successes },
      { name: 'failures', values: failures },
    ];
    return { kind: 'number', values, parts, isTrials: true };
  },
  spelling: inBoth(
    (call) => `(${call.operand(0)} / (${call.operand(0)} + ${call.operand(1)}))`,
    (call) => `(${call.number(0)} / NULLIF(${call.number(0)} + ${call.number(1)}, 0))`,
  ),
};
