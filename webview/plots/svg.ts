/** A plot as a file of its own, with the theme's colours written in. */
export function toSvgFile(plot: Element): string {
  const style = getComputedStyle(plot);
  const copy = plot.cloneNode(true) as SVGElement;
  for (const tip of copy.querySelectorAll('[aria-label="tip"]')) tip.remove();
  for (const element of copy.querySelectorAll('[fill^="var("], [stroke^="var("]')) {
    for (const name of ['fill', 'stroke']) {
      const variable = /^var\((.*)\)$/.exec(element.getAttribute(name) ?? '')?.[1];
      if (variable) element.setAttribute(name, style.getPropertyValue(variable));
    }
  }
  copy.setAttribute('color', style.color);
  copy.setAttribute('font-family', style.fontFamily);
  const backdrop = document.createElementNS(copy.namespaceURI, 'rect');
  for (const [name, value] of Object.entries({
    width: '100%',
    height: '100%',
    fill: style.getPropertyValue('--background'),
  }))
    backdrop.setAttribute(name, value);
  copy.prepend(backdrop);
  return new XMLSerializer().serializeToString(copy);
}
