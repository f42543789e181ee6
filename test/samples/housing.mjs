// Writes media/samples/housing.csv, the same on every run. The towns and the sales are invented.
import { writeFileSync } from 'node:fs';

const rowCount = 400;
const sizeElasticity = 0.7;
const noise = 0.075;

/** `premium` is added to log10(price). */
const towns = [
  { city: 'Alderwick', region: 'Valley', share: 0.28, premium: 0 },
  { city: 'Brinemouth', region: 'Coast', share: 0.22, premium: 0.19 },
  { city: 'Corvale', region: 'Valley', share: 0.22, premium: -0.09 },
  { city: 'Dunmarrow', region: 'Hills', share: 0.16, premium: 0.07 },
  { city: 'Eelhaven', region: 'Coast', share: 0.12, premium: 0.27 },
];

// Park and Miller's generator. Its products stay below 2^53, so doubles hold them exactly.
let state = 20060401;
function uniform() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

/** The Box–Muller transform. */
function normal() {
  return Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

function drawIndex(shares) {
  let remaining = uniform();
  return shares.findIndex((share, index) => (remaining -= share) < 0 || index === shares.length - 1);
}

function drawSale() {
  const { city, region, premium } = towns[drawIndex(towns.map(({ share }) => share))];
  const bedrooms = 1 + drawIndex([0.1, 0.24, 0.34, 0.22, 0.1]);
  const size = Math.round((400 + 400 * bedrooms) * Math.exp(0.2 * normal()));
  const hasUpperFloor = uniform() < 0.15 + 0.15 * bedrooms;
  const upperFloor = hasUpperFloor ? Math.round(size * (0.25 + 0.22 * uniform())) : 0;
  const logPrice = 3.35 + sizeElasticity * Math.log10(size) + premium + noise * normal();
  const price = 500 * Math.round(10 ** logPrice / 500);
  return { city, region, bedrooms, ground_floor: size - upperFloor, upper_floor: upperFloor, size, price };
}

const sales = Array.from({ length: rowCount }, drawSale);
const lines = [Object.keys(sales[0]), ...sales.map(Object.values)].map((cells) => `${cells.join(',')}\n`);
writeFileSync(new URL('../../media/samples/housing.csv', import.meta.url), lines.join(''));
