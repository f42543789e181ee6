const irregular = new Map(
  Object.entries({ shiftjis: 'shift_jis', macroman: 'macintosh', cp950: 'big5', big5hkscs: 'big5-hkscs' }),
);

/** The model's name for one of the editor's encodings, which it spells without hyphens. UTF-8 is the default, and has none. */
export function encodingLabel(name: string): string | undefined {
  if (name.startsWith('utf8')) return undefined;
  return irregular.get(name) ?? name.replace(/^(utf|windows|euc|koi8)/, '$1-').replace(/^iso8859/, 'iso-8859-');
}

export function isSameEncoding(a = 'utf-8', b = 'utf-8'): boolean {
  const [first, second] = [a, b].map((name) => name.toLowerCase().replace(/[^a-z\d]/g, ''));
  return first === second;
}
