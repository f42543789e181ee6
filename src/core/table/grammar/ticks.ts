/**
 * Whether cells such as 1,2 among 1, 2 and 3 may list ticked boxes: each rises, and most of what they list also
 * stands alone. `bare` are the column's other numbers.
 */
export function mayBeTicks(texts: string[], bare: Iterable<number> = []): boolean {
  const lists: number[][] = [];
  for (const text of texts) {
    if (!/^[1-9]?\d(,[1-9]\d?)*$/.test(text)) return false;
    lists.push(text.split(',').map(Number));
  }
  const several = lists.filter((list) => list.length > 1);
  if (several.length === 0 || !several.every((list) => list.every((box, at) => at === 0 || box > list[at - 1])))
    return false;
  const alone = new Set(lists.filter((list) => list.length === 1).flat());
  for (const value of bare) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value) || value < 0 || value > 99) return false;
    alone.add(value);
  }
  const listed = [...new Set(several.flat())];
  return 2 * listed.filter((box) => alone.has(box)).length >= listed.length;
}
