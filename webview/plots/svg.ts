/** A saved plot goes into a document, so it has colours for white paper whatever the theme. */
const paper: Record<string, string> = {
  'var(--muted)': '#6b6b6b',
  'var(--series-blue)': '#1a6fd1',
  'var(--series-orange)': '#c26a00',
  'var(--series-green)': '#388a34',
  'var(--series-purple)': '#652d90',
  'var(--series-red)': '#d11a00',
  'var(--series-yellow)': '#3b3b3b',
};
const titleHeight = 26;
const lineHeight = 15;
const letterWidth = 5.6;
const leftEdge = { x: 4, 'text-anchor': 'start' };

/** A chart as a file of its own, with its title, its legend and its notes. */
export function toSvgFile(chart: Element): string {
  const title = chart.ariaLabel ?? '';
  const copy = chart.querySelector('svg.plot')?.cloneNode(true) as SVGSVGElement;
  for (const tip of copy.querySelectorAll('[aria-label="tip"]')) tip.remove();
  for (const name of ['fill', 'stroke'])
    for (const element of copy.querySelectorAll(`[${name}^="var("]`))
      element.setAttribute(name, paper[element.getAttribute(name) ?? ''] ?? 'currentColor');
  const set = (element: Element, attributes: Record<string, string | number>): Element => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const create = (tag: string, attributes: Record<string, string | number>, text = ''): Element =>
    Object.assign(set(document.createElementNS(copy.namespaceURI, tag), attributes), { textContent: text });
  const width = copy.width.baseVal.value;
  const wrapped = new RegExp(`\\S.{0,${Math.floor(width / letterWidth)}}(?=\\s|$)|\\S+`, 'g');
  const notes = [...chart.querySelectorAll('.chart-notes > span')].flatMap((note) => {
    const colour = paper[note.querySelector('circle')?.getAttribute('fill') ?? ''] as string | undefined;
    return (note.textContent?.match(wrapped) ?? []).map((line) => ({ line: colour ? `● ${line}` : line, colour }));
  });
  const bottom = copy.height.baseVal.value;
  const height = bottom + titleHeight + lineHeight * (notes.length + 0.5);
  for (const [at, { line, colour: fill = 'currentColor' }] of notes.entries())
    copy.append(create('text', { ...leftEdge, y: bottom + lineHeight * (at + 1), fill, 'font-size': 11 }, line));
  set(copy, { color: '#222', 'font-family': 'sans-serif', height, viewBox: `0 ${-titleHeight} ${width} ${height}` });
  copy.prepend(
    create('title', {}, title),
    create('rect', { y: -titleHeight, width, height, fill: 'white' }),
    create('text', { ...leftEdge, y: -9, 'font-size': 13, 'font-weight': 'bold' }, title),
  );
  return new XMLSerializer().serializeToString(copy);
}
