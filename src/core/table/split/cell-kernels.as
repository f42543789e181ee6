// AssemblyScript, which scripts/build-kernels.mjs compiles to WebAssembly with SIMD. Addresses are in bytes.
//
// Each kernel reads one column of cells that papaparse has split. A cell runs from its entry in `bounds` to the one
// byte before the next entry, and `starts` says how many entries to pass over for each row.

/** How far each of 16 bytes is from their end. */
function distances(): v128 {
  return i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

/** Writes what `parseShort` gives for each cell, and returns how many are numbers. */
export function readShortNumbers(
  numbers: usize,
  bounds: usize,
  starts: usize,
  count: usize,
  mark: i32,
  powersOfTen: usize,
): i32 {
  let found = 0;
  for (let row: usize = 0; row < count; row++) {
    const cell = bounds + (load<u32>(starts + (row << 2)) << 2);
    const start = load<i32>(cell);
    const end = load<i32>(cell, 4) - 1;
    const sign = i32(load<u8>(start) == 45);
    const length = end - start - sign;
    const bytes = v128.load(end - 16);
    const isInside = i8x16.lt_s(distances(), i8x16.splat(i8(length)));
    const marks = i8x16.bitmask(v128.and(i8x16.eq(bytes, i8x16.splat(i8(mark))), isInside));
    // Without a mark this is 16.
    const decimals = clz(marks) - 16;
    const written = v128.and(i8x16.sub(bytes, i8x16.splat(48)), isInside);
    const moved = i8x16.swizzle(written, i8x16(-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14));
    const digits = v128.bitselect(written, moved, i8x16.lt_s(distances(), i8x16.splat(i8(decimals))));
    const isCode = i32(marks == 0) & i32(length > 1) & i32(load<u8>(start + sign) == 48);
    const isNumber =
      i32(i8x16.all_true(i8x16.le_u(digits, i8x16.splat(9)))) &
      i32(end - start <= 15) &
      i32(length > i32(marks != 0)) &
      (isCode ^ 1);
    const value = wholeNumber(digits) / load<f64>(powersOfTen + ((16 * sign + (decimals & 15)) << 3));
    store<f64>(numbers + (row << 3), isNumber ? value + 0 : NaN);
    found += isNumber;
  }
  return found;
}

/** Joins 16 digits two by two, until they are one number. */
function wholeNumber(digits: v128): f64 {
  const twos = i16x8.add(i16x8.mul(v128.and(digits, i16x8.splat(255)), i16x8.splat(10)), i16x8.shr_u(digits, 8));
  const fours = i32x4.dot_i16x8_s(twos, i16x8(100, 1, 100, 1, 100, 1, 100, 1));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), i16x8(10000, 1, 10000, 1, 0, 0, 0, 0));
  return f64(i64(i32x4.extract_lane(eights, 0)) * 100000000 + i64(i32x4.extract_lane(eights, 1)));
}

/** Writes each cell's key in a `Dictionary`, the low half first. A cell of more than eight bytes gets a key that no text has. */
export function packKeys(keys: usize, bounds: usize, starts: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const cell = bounds + (load<u32>(starts + (row << 2)) << 2);
    const end = load<i32>(cell, 4) - 1;
    const length = end - load<i32>(cell);
    const inside = v128.and(v128.load(end - 16), i8x16.lt_s(distances(), i8x16.splat(i8(length))));
    store<i64>(keys + (row << 3), length > 8 ? 1 << 32 : i64x2.extract_lane(i8x16.swizzle(inside, distances()), 0));
  }
}
