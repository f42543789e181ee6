import { expect, test } from 'vitest';
import { jsonParts } from '../../src/cli/json';
import { forSeeds, times } from '../core/oracle/random';

function anyValue(random, depth, shared) {
  const inner = () => anyValue(random, depth - 1, shared);
  const leaves = [undefined, null, NaN, -0, random.next(), 'a"\n', true, [], {}];
  if (depth === 0) return random.pick(leaves);
  return random.pick([
    () => shared,
    () => times(random.pick([200, 201, 400, 401]), () => random.pick(leaves)),
    () => times(random.integer(0, 3), inner),
    () => Object.fromEntries(['7', '"', '__proto__'].map((key) => [key, inner()])),
  ])();
}

test('the parts join to what JSON.stringify gives, wherever long lists lie and however often one occurs', () =>
  forSeeds(40, async (random) => {
    const shared = times(450, (at) => ({ name: `level ${at}`, count: at }));
    const value = { first: anyValue(random, 3, shared), absent: undefined, last: anyValue(random, 3, shared) };
    expect([...jsonParts(value)].join('')).toBe(JSON.stringify(value));
  }));
