import { extentOf, range } from '../../linalg/vector';
import { evenCuts, quantilesOf, type Sample } from './sample';
import { type CallWriter, type Helper, type Spelling, type Sql, sqlCases, sqlFloat, sqlPolynomial } from './spelling';
import { bSplines, naturalSplines, type Spline } from './spline-basis';

// Splines in scripts. patsy's bs() refuses rows beyond its knots, and its cr() is another basis than R's ns().

export const bSplineSpelling: Spelling<Spline> = {
  r: (call, spline) => inR(call, 'bs', spline, spline.degree),
  python: (call, spline) => inPython(call, pythonBs, spline),
  sql: (call, spline) => inSql(call.number(0), spline, bSplines, false),
  isCurve: true,
};

export const naturalSplineSpelling: Spelling<Spline> = {
  r: (call, spline) => inR(call, 'ns', spline, 1),
  python: (call, spline) => inPython(call, pythonNs, spline),
  sql: (call, spline) => inSql(call.number(0), spline, naturalSplines, true),
  isCurve: true,
};

/** `bare` is how many columns it has without knots or intercept. */
function inR(call: CallWriter, name: string, spline: Spline, bare: number): string {
  const { degree, knots, boundary, hasIntercept } = spline;
  call.load('library(splines)');
  const shape = `${degree === 3 ? '' : `, degree = ${degree}`}${hasIntercept ? ', intercept = TRUE' : ''}`;
  if (call.termSample && hasUsualKnots(spline, call.termSample))
    return `${name}(${call.number(0)}, ${bare + knots.length + Number(hasIntercept)}${shape})`;
  const places = `${knots.length > 0 ? `knots = ${call.list(knots)}, ` : ''}Boundary.knots = ${call.list(boundary)}`;
  return call.named('spline', (x) => `${name}(${x}, ${places}${shape})`);
}

/** At even quantiles, strictly inside the ends of the data, as every version of R would place them. */
function hasUsualKnots({ knots, boundary }: Spline, sample: Sample): boolean {
  const { low, high } = extentOf(sample.values);
  const usual = quantilesOf(sample, evenCuts(knots.length + 1));
  return boundary[0] === low && boundary[1] === high && knots.every((knot, at) => knot === usual[at]);
}

function inPython(call: CallWriter, helper: Helper, { degree, knots, boundary, hasIntercept }: Spline): string {
  call.load('from scipy.interpolate import BSpline');
  const name = call.define(helper);
  const shape = `${degree === 3 ? '' : `, degree=${degree}`}${hasIntercept ? ', intercept=True' : ''}`;
  return call.named('spline', (x) => `${name}(${x}, ${call.list(knots)}, ${call.list(boundary)}${shape})`);
}

/** Between two knots each column is a polynomial, which its values at a few points settle. */
function inSql(x: string, spline: Spline, basis: typeof bSplines, hasStraightEnds: boolean): Sql {
  const [low, high] = spline.boundary;
  const inner = [...new Set([low, ...spline.knots, high])];
  const ends = hasStraightEnds ? [2 * low - high, ...inner, 2 * high - low] : inner;
  const pieces = ends.slice(1).map((end, at) => {
    const start = ends[at];
    const count = 1 + (start < low || end > high ? 1 : spline.degree);
    // Chebyshev's points keep the interpolation well conditioned.
    const nodeAt = (k: number): number => start + ((end - start) * (1 - Math.cos((Math.PI * (k + 0.5)) / count))) / 2;
    const nodes = range(count).map(nodeAt);
    const columns = basis(Float64Array.from(nodes), spline);
    return columns.map((values) => sqlPolynomial(x, dividedDifferences([...values], nodes), nodeAt));
  });
  const tests = [...ends.slice(1, -1).map((end) => `${x} < ${sqlFloat(end)}`), `${x} IS NOT NULL`];
  const parts = pieces[0].map((_, column) => sqlCases(...pieces.map((columns, at) => [tests[at], columns[column]])));
  return { text: x, kind: 'number', parts };
}

function dividedDifferences(values: number[], nodes: number[]): number[] {
  for (let order = 1; order < nodes.length; order++)
    for (let at = nodes.length - 1; at >= order; at--)
      values[at] = (values[at] - values[at - 1]) / (nodes[at] - nodes[at - order]);
  return values;
}

const pythonBs: Helper = {
  name: 'bs',
  python: (name) => `def ${name}(values, knots, boundary, degree=3, intercept=False):
    """R's B-splines."""
    all_knots = np.sort(np.array([*knots, *boundary * (degree + 1)], dtype=float))
    functions = np.eye(len(knots) + degree + 1)[:, 0 if intercept else 1:]
    return BSpline(all_knots, functions, degree)(np.asarray(values, dtype=float))`,
};

const pythonNs: Helper = {
  name: 'ns',
  python: (name) => `def ${name}(values, knots, boundary, intercept=False):
    """R's natural splines: cubic B-splines, reflected so that two of them hold all of the bend at the boundary."""
    all_knots = np.sort(np.array([*knots, *boundary * 4], dtype=float))
    functions = np.eye(len(knots) + 4)[:, 0 if intercept else 1:]
    for at, end in enumerate(boundary):
        normal = BSpline(all_knots, functions, 3)(end, nu=2)
        normal[:at] = 0
        normal[at] += np.linalg.norm(normal) * (-1 if normal[at] < 0 else 1)
        functions = functions - 2 * np.outer(functions @ normal, normal) / (normal @ normal)
    basis, values = BSpline(all_knots, functions[:, 2:], 3), np.asarray(values, dtype=float)
    inside = np.clip(values, *boundary)
    return basis(inside) + (values - inside)[:, None] * basis(inside, nu=1)`,
};
