import { expect, test } from 'vitest';
import { Border } from '../../../src/core/linalg/border';
import { times } from '../oracle/random';

const columnWriter = (width, column) => (band, start) => {
  for (let row = 0; row * width < band.length; row++) band[row * width + column] = start + row + column / 10;
};

function rowsOf(border, width) {
  const rows = [];
  border.forEachRow((row, values, offset) => (rows[row] = [...values.subarray(offset, offset + width)]));
  return rows;
}

test.each([0, 1, 2731, 6000])('%i rows read the same by bands as whole', (height) => {
  const border = new Border(height, 3);
  for (const column of [0, 2]) border.add(columnWriter(3, column));
  const expected = times(height, (row) => [row, 0, row + 0.2]);
  expect(rowsOf(border, 3)).toEqual(expected);
  expect([...border.values]).toEqual(expected.flat());
});

test('a changed entry and a later writer both count', () => {
  const border = new Border(2, 2);
  border.add(columnWriter(2, 0));
  border.values[0] = 7;
  border.add(columnWriter(2, 1));
  expect(rowsOf(border, 2).flat()).toEqual([7, 0.1, 1, 1.1]);
});

test('without dense columns every row is still visited', () => {
  expect(rowsOf(new Border(2, 0), 0)).toEqual([[], []]);
});
