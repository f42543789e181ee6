import { range } from '../../linalg/vector';

// Words that are answers on a usual scale.

const lists = [
  'never, almost never, rarely, seldom, occasionally, sometimes, often, frequently, usually, very often, almost always, always',
  'none, minimal, mild, moderate, severe, very severe',
  'not at all, slightly, a little, somewhat, moderately, quite a bit, very, a lot, extremely',
  'terrible, very poor, very bad, poor, bad, below average, fair, ok, okay, average, above average, good, very good, great, excellent',
].map((list) => list.split(', '));

const negative =
  /^(dis(agree|satisfied|approve)|un(satisfied|likely|happy|important)|bad|poor|low|lower|difficult|negative|worse|small)$/;
const positive = /^(agree|satisfied|approve|likely|happy|important|good|high|higher|easy|positive|better|large)$/;
const middle = /^(neutral|neither .+|undecided|medium|moderate|middle|average|same)$/;
const strengths: Record<string, number | undefined> = {
  '': 2,
  slightly: 1,
  somewhat: 1,
  strongly: 3,
  very: 3,
  much: 3,
  extremely: 4,
  completely: 4,
};

function placeBetweenPoles(answer: string): number {
  if (middle.test(answer)) return 0;
  const words = answer.split(' ');
  const pole = words.pop() ?? '';
  return (strengths[words.join(' ')] ?? NaN) * (negative.test(pole) ? -1 : positive.test(pole) ? 1 : NaN);
}

/** The levels from the lowest up, if they start with numbers or are all on one such scale. */
export function inScaleOrder(levels: string[]): string[] | undefined {
  const answers = levels.map((level) => level.toLowerCase().replaceAll('_', ' '));
  const scales = [
    parseFloat,
    placeBetweenPoles,
    ...lists.map((list) => (answer: string) => list.indexOf(answer) + 1 || NaN),
  ];
  const places = scales
    .map((placeOf) => answers.map((answer) => placeOf(answer)))
    .find((own) => own.every(Number.isFinite) && new Set(own).size === own.length);
  return places && orderedBy(levels, places);
}

export function orderedBy(levels: string[], places: number[]): string[] {
  return range(levels.length)
    .sort((a, b) => places[a] - places[b])
    .map((at) => levels[at]);
}
