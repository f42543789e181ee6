import { expect, test } from 'vitest';
import { offerFor } from '../../../src/core/analysis/offer';
import { exclusionPatch } from '../../../src/core/design/rows/exclusions';
import { viewFormula } from '../../../src/core/edits/formula-view';
import { isKept, keptLevels } from '../../../src/core/edits/kept-levels';
import {
  filterLevel,
  mergeLevels,
  moveLevel,
  separateLevels,
  setReference,
  whyNotMerge,
} from '../../../src/core/edits/levels';
import { setLogged, setTarget, targetColumn } from '../../../src/core/edits/target';
import {
  placeOf,
  makeCategory,
  pool,
  setCrossed,
  setForm,
  setIncluded,
  toggleForm,
} from '../../../src/core/edits/terms';
import { termKey } from '../../../src/core/formula/terms';
import { range } from '../../../src/core/linalg/vector';
import type { Model } from '../../../src/core/model/model';
import { applyPatch, type Patch } from '../../../src/core/model/patch';
import { columnNamed } from '../../../src/core/table/table';
import { History } from '../../../src/extension/model/history';
import type { Data } from '../oracle/data';
import { forSeeds, Random, times } from '../oracle/random';
import { fitData, pickRows } from '../oracle/run';
import { cellsOf } from '../table/read';

const rowCount = 150;

function shopTable(random: Random): Data {
  const column = <Cell>(make: (row: number) => Cell) => times(rowCount, make);
  return {
    a: column((row) => (row % 17 === 3 ? '' : random.pick(['p', 'q', 'r', "s's", 't', 'u']))),
    b: column(() => random.pick(['Low', 'Mid', 'Top'])),
    k: column(() => random.integer(1, 4)),
    x: column((row) => 1 + row / 50 + random.integer(0, 999) / 8),
    z: column(() => random.integer(1, 999) / 8),
    y: column(() => random.integer(1, 999) / 8),
  };
}

/** What a user can see of a model. The rows of a level tell it apart, whatever it is called. */
async function look(data: Data, model: Model) {
  const fitted = await fitData(data, model);
  const { report, design } = fitted;
  const { table } = design.store;
  const offer = offerFor(design);
  const view = viewFormula(model, report.table, report, offer.functions);
  const rows = range(design.rowSet.rowCount).map((row) => design.rowSet.tableRow(row));
  const cells = Object.fromEntries(['a', 'b'].map((name) => [name, cellsOf(columnNamed(table, name))]));
  const column = (name: string) => report.table.columns.find((each) => each.name === name)!;
  const seen = {
    rows,
    target: view.terms!.target.key,
    terms: [view.terms!.terms, view.terms!.absorbed ?? []].flat().map(termKey).sort(),
    cells,
    order: Object.fromEntries(['a', 'b'].map((name) => [name, column(name).levels!.map((level) => level.name)])),
    references: Object.fromEntries(
      ['a', 'b'].map((name) => [name, model.columns?.find((each) => each.name === name)?.reference]),
    ),
  };
  return { model, table, view, offer, column, seen };
}

type Look = Awaited<ReturnType<typeof look>>;
type Seen = Look['seen'];

/** A click: its patch, and all that should be seen after it. */
type Click = (
  before: Look,
  random: Random,
  data: Data,
) => { patch: Patch; after: (got: Seen) => Partial<Seen> } | false;

const reads = (name: string) => (term: string) => new RegExp(`\\b${name}\\b`).test(term);
const pickColumn = ({ seen }: Look, random: Random) =>
  random.pick(['a', 'b', 'k', 'x', 'z', 'y'].filter((name) => !reads(name)(seen.target)));

function pickLevel({ seen, model }: Look, random: Random) {
  const name = random.pick(['a', 'b']);
  const kept = seen.order[name].filter((level) => isKept(keptLevels(model, name), level));
  return { name, kept, level: random.pick(kept) };
}

/** The terms that read a column may change, and no others. */
function onlyTermsOf(name: string, { terms }: Seen, holds: (own: string[]) => boolean) {
  return (got: Seen) => {
    const own = got.terms.filter(reads(name));
    expect(holds(own), `the terms of ${name}: ${own}`).toBe(true);
    return { terms: [...terms.filter((term) => !reads(name)(term)), ...own].sort() };
  };
}

const clicks: Record<string, Click> = {
  Not(before, random) {
    const { name, kept, level } = pickLevel(before, random);
    const { rows, cells, references } = before.seen;
    return (
      kept.length > 2 && {
        patch: filterLevel(before.model, before.column(name), level, 'not'),
        after: () => ({
          rows: rows.filter((row) => cells[name][row] !== level),
          references: { ...references, ...(references[name] === level && { [name]: undefined }) },
        }),
      }
    );
  },
  Merge(before, random) {
    const { name, kept } = pickLevel(before, random);
    const members = random.shuffle(kept).slice(0, 2);
    const into = members.join('+');
    const renamed = <Cell>(level: Cell) => (members.includes(level as string) ? into : level);
    const { cells, order, references } = before.seen;
    return (
      kept.length > 2 && {
        patch: mergeLevels(before.model, before.column(name), members, into),
        after: () => ({
          cells: { ...cells, [name]: cells[name].map(renamed) },
          order: { ...order, [name]: [...new Set(order[name].map(renamed))] },
          references: { ...references, [name]: renamed(references[name]) },
        }),
      }
    );
  },
  Separate(before, random, data) {
    const { name } = pickLevel(before, random);
    const { cells, order, references } = before.seen;
    const mergedName = (level: string | undefined) => level && cells[name][data[name].indexOf(level)];
    return {
      patch: separateLevels(before.model, before.column(name)),
      after(got) {
        expect([[...new Set(got.order[name].map(mergedName))], mergedName(got.references[name])]).toEqual([
          order[name],
          references[name],
        ]);
        return {
          cells: { ...cells, [name]: data[name].map((cell) => cell || null) },
          order: { ...order, [name]: got.order[name] },
          references: { ...references, [name]: got.references[name] },
        };
      },
    };
  },
  Move(before, random) {
    const { name, level } = pickLevel(before, random);
    const own = before.seen.order[name];
    const at = own.indexOf(level);
    return (
      at > 0 && {
        patch: moveLevel(before.model, before.column(name), level, -1),
        after: () => ({ order: { ...before.seen.order, [name]: own.with(at, own[at - 1]).with(at - 1, level) } }),
      }
    );
  },
  Reference(before, random) {
    const { name, level } = pickLevel(before, random);
    return {
      patch: setReference(before.model, name, level),
      after: () => ({ references: { ...before.seen.references, [name]: level } }),
    };
  },
  'Leave out'({ table, model, seen }, random) {
    const row = random.pick(seen.rows);
    return {
      patch: exclusionPatch(table, model, [row + 2]),
      after: () => ({ rows: seen.rows.filter((other) => other !== row) }),
    };
  },
  Tick(before, random) {
    const name = pickColumn(before, random);
    const isIn = before.seen.terms.some(reads(name));
    return {
      patch: setIncluded(before.view, [name], !isIn),
      after: onlyTermsOf(name, before.seen, (own) => own.join() === (isIn ? '' : name)),
    };
  },
  Cross(before, random) {
    const [name, other] = random.shuffle(
      before.seen.terms.filter((term) => /^\w$/.test(term) && placeOf(before.view, term) !== 'absorb'),
    );
    const crossed = [name, other].sort().join(':');
    return (
      !!other && {
        patch: setCrossed(before.view, name, other, true),
        after: () => ({ terms: [...new Set([...before.seen.terms, crossed])].sort() }),
      }
    );
  },
  Form(before, random) {
    const name = random.pick(['x', 'z']);
    const form = before.offer.functions.find((each) => each.name === 'log');
    return (
      !reads(name)(before.seen.target) && {
        patch: setForm(before.view, name, form),
        after: onlyTermsOf(
          name,
          before.seen,
          (own) => own.length > 0 && own.every((term) => term.includes(`log(${name})`)),
        ),
      }
    );
  },
  Category: ({ view, seen }) => ({
    patch: makeCategory(view, 'k'),
    after: onlyTermsOf('k', seen, (own) => own.length > 0),
  }),
  Target(before, random) {
    const name = random.pick(['x', 'z', 'y']);
    return {
      patch: setTarget(before.view, name),
      after: (got) => ({ ...onlyTermsOf(name, before.seen, (own) => own.length === 0)(got), target: name }),
    };
  },
  Log({ view, seen }) {
    const name = targetColumn(view)!;
    return {
      patch: setLogged(view, seen.target === name),
      after: () => ({ target: seen.target === name ? `log(${name})` : name }),
    };
  },
};

test('each of a sequence of clicks changes what it says and nothing else, fits, and is undone exactly', () =>
  forSeeds(40, async (random) => {
    const data = shopTable(random);
    const history = new History<Model>({
      version: 1,
      formula: random.pick(['y ~ .', 'y ~ . - z', 'y ~ a + b + x']),
      missing: 'level',
    });
    const written = [JSON.stringify(history.current)];
    let before = await look(data, history.current);
    for (const title of times(12, () => random.pick(Object.keys(clicks)))) {
      const click = clicks[title](before, random, data);
      if (!click) continue;
      history.push(applyPatch(history.current, click.patch));
      written.push(JSON.stringify(history.current));
      const now = await look(data, history.current);
      expect(now.seen, `${title}: ${written.slice(-2).join(' to ')}`).toEqual({
        ...before.seen,
        ...click.after(now.seen),
      });
      before = now;
    }
    for (const model of written.reverse()) {
      expect(JSON.stringify(history.current)).toBe(model);
      history.step('undo');
    }
  }));

const data = shopTable(new Random(1));

test('Only on two levels keeps the rows of both', async () => {
  let now = await look(data, { version: 1, formula: 'y ~ b + x' });
  for (const level of ['p', 't'])
    now = await look(data, applyPatch(now.model, filterLevel(now.model, now.column('a'), level, 'only')));
  expect(now.seen.rows).toEqual(range(rowCount).filter((row) => ['p', 't'].includes(data.a[row] as string)));
});

test('a merge asks before it takes in a level of the same name', async () => {
  const { model, column } = await look(data, { version: 1, formula: 'y ~ a' });
  expect(whyNotMerge(model, column('a'), ['p', 'q'], 'r')).toContain('There is a level r');
  expect(mergeLevels(model, column('a'), ['p', 'q'], 'r')).toEqual({});
});

test('a tick keeps a dot, and leaves a formula with a typo as it was typed', async () => {
  const { view, model, offer } = await look(data, { version: 1, formula: 'y ~ . - a - z' });
  expect(setIncluded(view, ['a'], true).formula).toBe('y ~ . - z');
  const { report } = await fitData(data, model);
  const broken = viewFormula({ ...model, formula: 'y ~ x + zz' }, report.table, report, offer.functions);
  expect([setIncluded(broken, ['a'], true), setTarget(broken, 'x')]).toEqual([{}, {}]);
});

test('a row stays out when a line is put in above it, and another is left out', async () => {
  const first = await look(data, { version: 1, formula: 'y ~ x' });
  const longer = pickRows(data, [99, ...range(rowCount)]);
  const moved = await look(longer, applyPatch(first.model, exclusionPatch(first.table, first.model, [5])));
  const { seen } = await look(longer, applyPatch(moved.model, exclusionPatch(moved.table, moved.model, [20])));
  expect(range(rowCount + 1).filter((row) => !seen.rows.includes(row))).toEqual([4, 18]);
});

test('a lag stands beside its column, and pooling takes the place of clusters', async () => {
  const { view, model, offer } = await look(data, { version: 1, formula: 'y ~ x + a', se: 'cluster:a' });
  expect(
    toggleForm(
      view,
      'x',
      offer.functions.find(({ name }) => name === 'lag')!,
      true,
    ).formula,
  ).toBe('y ~ x + a + lag(x)');
  expect([offer.whyNot.pooling, (await look(data, applyPatch(model, pool(view, 'a')))).model]).toEqual([
    undefined,
    { version: 1, formula: 'y ~ x + (1 | a)' },
  ]);
});
