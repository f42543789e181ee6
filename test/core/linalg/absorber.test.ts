import { describe, expect, test } from 'vitest';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { absorbedRank } from '../../../src/core/estimators/absorbed/demean/absorbed-rank';
import { Absorber } from '../../../src/core/estimators/absorbed/demean/absorber';
import { buildMoverGraph } from '../../../src/core/estimators/absorbed/demean/mover-graph';
import { countCodes } from '../../../src/core/linalg/codes';
import { range } from '../../../src/core/linalg/vector';
import { expectClose } from '../oracle/run';

const rows = range(7001);

function grouping(size: number, codeOf: (row: number) => number) {
  const codes = Uint16Array.from(rows, codeOf);
  return { codes, size, counts: countCodes(codes, size) };
}

// The first worker has more rows than a run of entries, and those from 300 on never move.
const workerOf = (row: number) => Math.max(0, Math.ceil((row - 2500) / 9));
const firmOf = (row: number) => (workerOf(row) < 300 ? Math.floor(1e4 * Math.sin(row) ** 2) : workerOf(row)) % 37;

describe.each([
  ['in order', (row: number) => row],
  ['shuffled', (row: number) => (row * 1234) % rows.length],
])('a movers whose rows are %s', (_, place) => {
  const all = [
    grouping(501, (row) => workerOf(place(row))),
    grouping(37, (row) => firmOf(place(row))),
    grouping(7, (row) => place(row) % 7),
  ];

  test.each([1, 2, 3])('leaves no mean in any level of %d groupings, under weights that take turns', (count) => {
    const groupings = all.slice(0, count);
    const movers = buildMoverGraph(groupings);
    const weights = Float64Array.from(rows, (row) => 1 + (row % 5));
    const plain = new Absorber(movers);
    const weighted = new Absorber(movers, weights);
    for (const absorber of [plain, weighted, plain]) {
      const given = Float64Array.from(rows, (row) => Math.cos(row * row) + all[1].codes[row]);
      const left = given.slice();
      const effects = absorber.absorb(left, neverCancel);
      const restored = left.map((value, row) =>
        groupings.reduce((sum, { codes }, at) => sum + effects[at][codes[row]], value),
      );
      expectClose(restored, given, 'effects and residuals', 1e-12);
      for (const { codes, counts } of groupings) {
        const means = new Float64Array(counts.length);
        for (const row of rows) means[codes[row]] += ((absorber.weights?.[row] ?? 1) * left[row]) / counts[codes[row]];
        expectClose(means, new Float64Array(counts.length), 'means', 1e-9);
      }
    }
  });

  test('has a group for each set of firms that movers tie together', () => {
    // Three firms have only workers who stay.
    const firms = grouping(40, (row) => (workerOf(place(row)) > 497 ? workerOf(place(row)) - 461 : firmOf(place(row))));
    expect(absorbedRank(buildMoverGraph([all[0], firms]), neverCancel)).toEqual({
      rank: 501 + 40 - 4,
      isExact: true,
      groupCount: 4,
      mostRows: 7001 - 27,
    });
  });
});
