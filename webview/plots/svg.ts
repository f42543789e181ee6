/** A saved plot goes into a document, so it has colours for white paper whatever the theme. */
const paper: Record<string, string> = {
  'var(--accent)': '#1a6fd1',
  'var(--contrast)': '#c26a00',
  'var(--muted)': '#6b6b6b',
  'var(--series-blue)': '#1a6fd1',
  'var(--series-orange)': '#c26a00',
  'var(--series-green)': '#388a34',
  'var(--series-purple)': '#652d90',
  'var(--series-red)': '#d11a00',
  'var(--series-yellow)': '#3b3b3b',
};
const titleHeight = 26;

/** A plot as a file of its own, under its title. */
export function toSvgFile(plot: Element, title: string): string {
  const copy = plot.cloneNode(true) as SVGSVGElement;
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
  const height = copy.height.baseVal.value + titleHeight;
  set(copy, { color: '#222', 'font-family': 'sans-serif', height, viewBox: `0 ${-titleHeight} ${width} ${height}` });
  copy.prepend(
    create('title', {}, title),
    create('rect', { y: -titleHeight, width, height, fill: 'white' }),
    create('text', { x: 4, y: -9, 'text-anchor': 'start', 'font-size': 13, 'font-weight': 'bold' }, title),
  );
  return new XMLSerializer().serializeToString(copy);
}
