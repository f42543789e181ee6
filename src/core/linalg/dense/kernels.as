// AssemblyScript, which scripts/build-kernels.mjs compiles to WebAssembly with SIMD. Addresses are in bytes.

/** The bytes from one row of a tile to the next. As a constant, it is part of each load's instruction. */
const stride: u32 = 2000;

/**
 * Adds A·Bᵀ to C, all stored by rows. A has a multiple of four rows and B a multiple of two, of which `depth` numbers
 * count, an even number. The eight sums of a block stay in registers, and each load serves two or four of them.
 */
export function addProducts(a: usize, b: usize, c: usize, rows: usize, columns: usize, depth: usize): void {
  const width = columns << 3;
  for (let row: usize = 0; row < rows; row += 4) {
    for (let column: usize = 0; column < columns; column += 2) {
      let s00 = f64x2.splat(0);
      let s01 = s00;
      let s10 = s00;
      let s11 = s00;
      let s20 = s00;
      let s21 = s00;
      let s30 = s00;
      let s31 = s00;
      let left = a + row * stride;
      let right = b + column * stride;
      for (const end = left + (depth << 3); left < end; left += 16, right += 16) {
        const first = v128.load(right);
        const second = v128.load(right, stride);
        let value = v128.load(left);
        s00 = f64x2.add(s00, f64x2.mul(value, first));
        s01 = f64x2.add(s01, f64x2.mul(value, second));
        value = v128.load(left, stride);
        s10 = f64x2.add(s10, f64x2.mul(value, first));
        s11 = f64x2.add(s11, f64x2.mul(value, second));
        value = v128.load(left, 2 * stride);
        s20 = f64x2.add(s20, f64x2.mul(value, first));
        s21 = f64x2.add(s21, f64x2.mul(value, second));
        value = v128.load(left, 3 * stride);
        s30 = f64x2.add(s30, f64x2.mul(value, first));
        s31 = f64x2.add(s31, f64x2.mul(value, second));
      }
      const corner = c + row * width + (column << 3);
      addPair(corner, s00, s01);
      addPair(corner + width, s10, s11);
      addPair(corner + 2 * width, s20, s21);
      addPair(corner + 3 * width, s30, s31);
    }
  }
}

/** Adds the total of each vector's two lanes to two neighbours in memory. */
function addPair(address: usize, left: v128, right: v128): void {
  const totals = f64x2.add(v128.shuffle<f64>(left, right, 0, 2), v128.shuffle<f64>(left, right, 1, 3));
  addTo(address, totals);
}

// The kernels below work on a chunk of `count` rows, which is even. Its number columns lie one after the other.

/** Adds Σ weight · (column − shift) to the chunk, over a multiple of four columns. */
export function addColumns(
  chunk: usize,
  values: usize,
  shifts: usize,
  weights: usize,
  columns: usize,
  count: usize,
): void {
  const length = count << 3;
  for (let column: usize = 0; column < columns; column += 4) {
    const first = values + column * length;
    const w0 = v128.load64_splat(weights + (column << 3));
    const w1 = v128.load64_splat(weights + (column << 3), 8);
    const w2 = v128.load64_splat(weights + (column << 3), 16);
    const w3 = v128.load64_splat(weights + (column << 3), 24);
    const s0 = v128.load64_splat(shifts + (column << 3));
    const s1 = v128.load64_splat(shifts + (column << 3), 8);
    const s2 = v128.load64_splat(shifts + (column << 3), 16);
    const s3 = v128.load64_splat(shifts + (column << 3), 24);
    for (let at: usize = 0; at < length; at += 16) {
      const early = f64x2.add(scaled(first + at, s0, w0), scaled(first + length + at, s1, w1));
      const late = f64x2.add(scaled(first + 2 * length + at, s2, w2), scaled(first + 3 * length + at, s3, w3));
      addTo(chunk + at, f64x2.add(early, late));
    }
  }
}

/** Adds the product of the chunk with each column, less its shift, to that column's total. */
export function totalColumns(
  chunk: usize,
  values: usize,
  shifts: usize,
  totals: usize,
  columns: usize,
  count: usize,
): void {
  const length = count << 3;
  for (let column: usize = 0; column < columns; column += 4) {
    const first = values + column * length;
    const s0 = v128.load64_splat(shifts + (column << 3));
    const s1 = v128.load64_splat(shifts + (column << 3), 8);
    const s2 = v128.load64_splat(shifts + (column << 3), 16);
    const s3 = v128.load64_splat(shifts + (column << 3), 24);
    let t0 = f64x2.splat(0);
    let t1 = t0;
    let t2 = t0;
    let t3 = t0;
    for (let at: usize = 0; at < length; at += 16) {
      const weight = v128.load(chunk + at);
      t0 = f64x2.add(t0, scaled(first + at, s0, weight));
      t1 = f64x2.add(t1, scaled(first + length + at, s1, weight));
      t2 = f64x2.add(t2, scaled(first + 2 * length + at, s2, weight));
      t3 = f64x2.add(t3, scaled(first + 3 * length + at, s3, weight));
    }
    addPair(totals + (column << 3), t0, t1);
    addPair(totals + (column << 3) + 16, t2, t3);
  }
}

/** Adds to each row the weight of its cell. */
export function addCells(chunk: usize, codes: usize, weights: usize, count: usize): void {
  for (let row: usize = 0; row < count; row += 2) {
    const first = v128.load64_zero(weights + (codeAt(codes, row) << 3));
    addTo(chunk + (row << 3), v128.load64_lane(weights + (codeAt(codes, row + 1) << 3), first, 1));
  }
}

/** Adds each row to the total of its cell. */
export function totalCells(chunk: usize, codes: usize, totals: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const cell = totals + (codeAt(codes, row) << 3);
    store<f64>(cell, load<f64>(cell) + load<f64>(chunk + (row << 3)));
  }
}

/** Takes the shift off a column in place, and writes it times the weights. */
export function shiftAndWeigh(values: usize, shift: f64, weights: usize, weighted: usize, count: usize): void {
  for (let at: usize = 0; at < count << 3; at += 16) {
    const value = f64x2.sub(v128.load(values + at), f64x2.splat(shift));
    v128.store(values + at, value);
    v128.store(weighted + at, f64x2.mul(value, v128.load(weights + at)));
  }
}

/** Writes an even number of columns row by row. */
export function interleave(values: usize, strip: usize, columns: usize, count: usize): void {
  const width = columns << 3;
  for (let column: usize = 0; column < columns; column += 2) {
    for (let row: usize = 0; row < count; row += 2) {
      const first = v128.load(values + ((column * count + row) << 3));
      const second = v128.load(values + ((column * count + count + row) << 3));
      const corner = strip + row * width + (column << 3);
      v128.store(corner, v128.shuffle<f64>(first, second, 0, 2));
      v128.store(corner + width, v128.shuffle<f64>(first, second, 1, 3));
    }
  }
}

/** Adds each row of a strip, times its weight, to the row of its cell. A strip has a multiple of four columns. */
export function addByCell(
  table: usize,
  codes: usize,
  weights: usize,
  strip: usize,
  columns: usize,
  count: usize,
): void {
  const width = columns << 3;
  for (let row: usize = 0; row < count; row++) {
    const weight = v128.load64_splat(weights + (row << 3));
    const cell = table + codeAt(codes, row) * width;
    const source = strip + row * width;
    for (let at: usize = 0; at < width; at += 32) {
      addTo(cell + at, f64x2.mul(weight, v128.load(source + at)));
      addTo(cell + at + 16, f64x2.mul(weight, v128.load(source + at, 16)));
    }
  }
}

/** Adds weight · value to the entry of each row's two cells. With a width of 0 the table is a diagonal. */
export function addByPair(
  table: usize,
  width: usize,
  rows: usize,
  columns: usize,
  weights: usize,
  values: usize,
  count: usize,
): void {
  for (let row: usize = 0; row < count; row += 2) {
    const amounts = f64x2.mul(v128.load(weights + (row << 3)), v128.load(values + (row << 3)));
    const first = table + ((codeAt(rows, row) * width + codeAt(columns, row)) << 3);
    const second = table + ((codeAt(rows, row + 1) * width + codeAt(columns, row + 1)) << 3);
    store<f64>(first, load<f64>(first) + f64x2.extract_lane(amounts, 0));
    store<f64>(second, load<f64>(second) + f64x2.extract_lane(amounts, 1));
  }
}

/** Replaces each value by its weight times its distance from its group's weighted mean. */
export function weighDeviations(values: usize, weights: usize, starts: usize, groups: usize): void {
  const base = codeAt(starts, 0);
  for (let group: usize = 0; group < groups; group++) {
    const start = (codeAt(starts, group) - base) << 3;
    const end = (codeAt(starts, group + 1) - base) << 3;
    let total: f64 = 0;
    let weight: f64 = 0;
    for (let at = start; at < end; at += 8) {
      total += load<f64>(weights + at) * load<f64>(values + at);
      weight += load<f64>(weights + at);
    }
    const mean = weight > 0 ? total / weight : 0;
    for (let at = start; at < end; at += 8)
      store<f64>(values + at, load<f64>(weights + at) * (load<f64>(values + at) - mean));
  }
}

function codeAt(codes: usize, row: usize): usize {
  return load<u32>(codes + (row << 2));
}

function scaled(address: usize, shift: v128, weight: v128): v128 {
  return f64x2.mul(f64x2.sub(v128.load(address), shift), weight);
}

function addTo(address: usize, amounts: v128): void {
  v128.store(address, f64x2.add(v128.load(address), amounts));
}
