/** A count as people type it: 10000, 10,000, 10.000, 10k or 1.5M. Undefined if it is empty, and NaN if it is no count. */
export function parseCount(typed: string): number | undefined {
  const text = typed.trim();
  if (text === '') return undefined;
  const [, amount, scale] = /^(\d+(?:[.,]\d\d?)?) *([km])$/i.exec(text) ?? [];
  if (scale) return Math.round(Number(amount.replace(',', '.')) * (/k/i.test(scale) ? 1e3 : 1e6)) || NaN;
  return /^[1-9](\d*|\d{0,2}([,. ']\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, '')) : NaN;
}
