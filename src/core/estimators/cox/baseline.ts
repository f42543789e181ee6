import { once } from '../../base/memoize';
import { factsOf } from '../../design/classes';
import type { Design } from '../../design/design';
import { asLevels } from '../../design/transforms/categories';
import type { Value } from '../../design/transforms/value';
import { isFactor } from '../../design/variable';
import { type Codes, gather, indicesWhere, sumByCode } from '../../linalg/codes';
import { transposeMultiply } from '../../linalg/multiply';
import { spreadRows } from '../../linalg/shuffle';
import { countBelow, extentOf, joinSparse, range, type Sparse, sum, toSparse } from '../../linalg/vector';
import type { Figure, Series } from '../../report/plots';
import type { Maximum } from '../likelihood/maximum';
import type { CoxPoint } from './partial-likelihood';
import { RiskSets, type Spells } from './risk-sets';

/** Each stratum's summed hazard where the predictor is 0, as R's survfit has it. */
export class Baseline {
  private readonly sums: Float64Array;
  /** For each stratum, the number after that of its last time up to the horizon. */
  private readonly ends: number[];

  constructor(
    private readonly sets: RiskSets,
    private readonly maximum: Maximum<CoxPoint>,
    horizon: number,
  ) {
    this.sums = sets.running(maximum.point.hazards[0]);
    this.ends = range(sets.spells.strata.size).map((stratum) => sets.timesUpTo(stratum, horizon));
  }

  /** Its logarithm up to a time. */
  logAt(stratum: number, time: number): number {
    return this.logBefore(stratum, this.sets.timesUpTo(stratum, time));
  }

  /** At the horizon, for rows of these strata. */
  logsOf(strata: Codes): Float64Array {
    const logs = this.ends.map((end, stratum) => this.logBefore(stratum, end));
    return new Float64Array(strata).map((stratum) => logs[stratum]);
  }

  /** NaN if more than half outlast the data. */
  medianOf(stratum: number, predictor: number): number {
    const [from, to] = this.sets.firstTimes.slice(stratum, stratum + 2);
    const time =
      from + countBelow(this.sums.subarray(from, to), Math.LN2 * Math.exp(this.maximum.point.level - predictor));
    return time < to ? this.sets.times[time] : NaN;
  }

  /** The baseline moves with the coefficients, and has noise of its own (Tsiatis 1981). `byRow` is the derivative by each row's. */
  varianceOf(gradient: Sparse, byRow: Float64Array = new Float64Array()): number {
    const { covariance, point, design } = this.maximum;
    const { firstTimes, spells } = this.sets;
    const perHazard = sumByCode(byRow, spells.strata).map((total, stratum) =>
      this.ends[stratum] > firstTimes[stratum] ? total / this.sums[this.ends[stratum] - 1] : 0,
    );
    const noiseOf = (stratum: number): number =>
      sum(point.squares[0].subarray(firstTimes[stratum], this.ends[stratum]));
    const own = sum(perHazard.map((share, stratum) => share ** 2 * noiseOf(stratum)));
    const pulls = this.rowPulls().map((pull, row) => pull * perHazard[spells.strata.codes[row]]);
    const net = joinSparse(gradient, toSparse(transposeMultiply(design.columns, pulls)), -1);
    return own + (covariance?.variance(net) ?? NaN);
  }

  /** How much a rise in each row's predictor takes off its stratum's summed hazard at the horizon. */
  private readonly rowPulls = once(() => {
    const { first, last, spells } = this.sets;
    const { risks, squares } = this.maximum.point;
    const sums = this.sets.running(squares[0]);
    return risks.map((risk, row) => {
      const until = Math.min(last[row], this.ends[spells.strata.codes[row]] - 1);
      const spared = until === last[row] ? spells.events[row] * squares[1][until] : 0;
      return until < first[row] ? 0 : risk * (sums[until] - sums[first[row]] + squares[0][first[row]] - spared);
    });
  });

  private logBefore(stratum: number, end: number): number {
    return Math.log(end > this.sets.firstTimes[stratum] ? this.sums[end - 1] : 1e-100) - this.maximum.point.level;
  }
}

/** The last time at which each stratum is observed. Past it the data say nothing of its curve. */
export function followUps({ stops, strata }: Spells): Float64Array {
  const ends = new Float64Array(strata.size).fill(-Infinity);
  stops.forEach((stop, row) => (ends[strata.codes[row]] = Math.max(ends[strata.codes[row]], stop)));
  return ends;
}

const mostCurves = 6;
const mostFigures = 3;
const curvePoints = 80;

/** Kaplan-Meier curves by each small category, beside the model's average over the same rows. */
export function survivalCurves(
  { roles, model }: Design,
  spells: Spells,
  baseline: Baseline,
  predictor: Float64Array,
): Figure[] {
  const factors = roles.predictors
    .filter((variable) => isFactor(variable) || (!variable.parts && factsOf(variable).distinct === 2))
    .map((variable) => ({ label: variable.atom.label, ...asLevels(variable as Value) }))
    .filter(({ levels }) => levels.length > 1 && levels.length <= mostCurves);
  const all = { label: '', levels: ['all rows'], codes: new Uint8Array(predictor.length) };
  const ends = followUps(spells);
  const longest = extentOf(ends).high;
  const times = range(curvePoints + 1).map((step) => (longest * step) / curvePoints);
  const chanceOf = (row: number, time: number): number =>
    model.likelihood.link.mean(baseline.logAt(spells.strata.codes[row], time) + predictor[row]);
  return (factors.length ? factors.slice(0, mostFigures) : [all]).map(({ label, levels, codes }) => {
    const sets = new RiskSets({ ...spells, strata: { codes, size: levels.length } });
    const lasting = sets.lasting();
    const series = levels.flatMap((name, colour): Series[] => {
      const members = indicesWhere(codes.length, (row) => codes[row] === colour);
      const rows = Array.from(gather(members, spreadRows(members.length, 300)));
      const { high } = extentOf(gather(spells.stops, members));
      const seen = times.filter((time) => time <= high);
      const observed = (time: number): number =>
        sets.timesUpTo(colour, time) > sets.firstTimes[colour] ? lasting[sets.timesUpTo(colour, time) - 1] : 1;
      // The model's curve ends where the first of these rows' strata does.
      const followed = Math.min(...rows.map((row) => ends[spells.strata.codes[row]]));
      const modelled = (time: number): number => sum(rows.map((row) => chanceOf(row, time))) / rows.length;
      return [
        { name, colour, mark: 'steps', points: seen.map((x) => ({ x, y: observed(x) })) },
        { colour, mark: 'dashed-steps', points: seen.filter((x) => x <= followed).map((x) => ({ x, y: modelled(x) })) },
      ];
    });
    return {
      title: `Kaplan-Meier curves${label && ` by ${label}`}`,
      note: "The dashed curves are the model's.",
      x: { label: 'time' },
      y: { label: 'share that lasts' },
      rules: { y: 0 },
      series,
    };
  });
}
