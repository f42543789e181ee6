// Writes the samples in media/samples but toy.csv, the same on every run. Everything in them is invented.
import { writeFileSync } from 'node:fs';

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

function write(name, rows) {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(',')}\n`);
  writeFileSync(new URL(`../media/samples/${name}`, import.meta.url), lines.join(''));
}

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const happens = (logOdds) => uniform() < 1 / (1 + Math.exp(-logOdds));
const dayOf = (index) => new Date(Date.UTC(2025, 0, 6 + index)).toISOString().slice(0, 10);

/** The new page helps on phones alone. */
function drawVisit() {
  const page = uniform() < 0.5 ? 'control' : 'variant';
  const device = uniform() < 0.55 ? 'phone' : 'desktop';
  const earlier = drawIndex([0.5, 0.25, 0.15, 0.1]);
  const bought = happens(-0.9 + 0.35 * earlier + (device === 'phone' ? (page === 'variant' ? 0.3 : -0.6) : 0));
  return { page, device, earlier_orders: earlier, bought: Number(bought) };
}

/** Each is watched for up to three years. The office has no effect. */
function drawSubscriber(index) {
  const plan = ['basic', 'family', 'plus'][drawIndex([0.5, 0.2, 0.3])];
  const tickets = drawIndex([0.45, 0.25, 0.15, 0.1, 0.05]);
  const hours = 12 * Math.exp(0.5 * normal());
  const risk = { basic: 0, family: -1.1, plus: -0.5 }[plan] + 0.5 * tickets - 1.2 * Math.log(hours / 12);
  const lasts = -40 * Math.log(uniform()) * Math.exp(-risk);
  const watched = 12 + 24 * uniform();
  return {
    joined: 2022 + Math.floor(index / 100),
    plan,
    tickets,
    hours: uniform() < 0.15 ? '' : hours.toFixed(1),
    office: `O${10 + Math.floor(30 * uniform())}`,
    rating: Math.min(5, Math.max(1, Math.round(3.4 - 0.6 * risk + 0.8 * normal()))),
    months: Math.ceil(Math.min(lasts, watched)),
    churned: lasts < watched ? 'yes' : 'no',
  };
}

/** Weather and custom both drift. Yesterday's warmth counts too. */
function drawDays() {
  let weather = 0;
  let custom = 0;
  let before = 4;
  return times(300, (index) => {
    weather = 0.8 * weather + 2 * normal();
    custom = 0.75 * custom + 11 * normal();
    const temperature = 12 - 8 * Math.cos((2 * Math.PI * index) / 365) + weather;
    const cups = Math.round(120 + 2 * temperature + 1.5 * before + custom);
    before = temperature;
    return { day: dayOf(index), temperature: temperature.toFixed(1), cups };
  });
}

/** Half of the shops are refitted before week 7, which adds 8 to their sales. */
function drawShop(index) {
  const own = 15 * normal();
  const refitted = index % 2;
  return times(12, (at) => {
    const price = 10 + normal();
    const sales = 150 + own + at - 4 * price + (refitted && at >= 6 ? 8 : 0) + 4 * normal();
    return { shop: `S${index + 10}`, week: at + 1, refitted, price: price.toFixed(2), sales: sales.toFixed(1) };
  });
}

write('housing.csv', times(400, drawSale));
write('checkout.csv', times(1200, drawVisit));
write('subscribers.csv', times(400, drawSubscriber));
write('cafe.csv', drawDays());
write('shops.csv', times(40, drawShop).flat());
