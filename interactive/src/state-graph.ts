// The states on a ring. A disc's area is its state's probability.

import type { StateGraph } from './figure';

const ring = 100;

function shape(tag: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.textContent = text;
  return made;
}

interface Point {
  x: number;
  y: number;
}

function from({ x, y }: Point, angle: number, distance: number): Point {
  return { x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle) };
}

/** A cubic curve that ends in a head, with its probability at `label`. */
function arrow([start, out, back, end]: Point[], label: Point, probability: number): SVGElement[] {
  const heading = Math.atan2(back.y - end.y, back.x - end.x);
  const head = [from(end, heading - 0.4, 8), end, from(end, heading + 0.4, 8)];
  const text = (points: Point[]) => points.map(({ x, y }) => `${x},${y}`).join(' ');
  const d = `M${text([start])} C${text([out, back, end])} M${text(head)}`;
  return [
    shape('path', { d, 'stroke-width': 0.7 + 1.6 * probability }),
    shape('text', { ...label, class: 'probability' }, `${Number(probability.toPrecision(2))}`),
  ];
}

export function stateGraph({ mass, transitions }: StateGraph): SVGElement {
  const states = mass.length;
  const radius = states > 6 ? 16 : 24;
  const angles = Array.from(
    mass,
    (_, i) => (states === 2 ? Math.PI : -Math.PI / 2) + (2 * Math.PI * i) / states,
  );
  const centres = angles.map((angle) => from({ x: 0, y: 0 }, angle, ring));

  const edge = (i: number, j: number): SVGElement[] => {
    const probability = transitions[i + j * states];
    if (probability === 0) return [];
    const [a, b] = [centres[i], centres[j]];
    if (i === j) {
      const at = (turn: number, beyond: number) => from(a, angles[i] + turn, radius + beyond);
      return arrow([at(-0.4, 0), at(-0.5, 36), at(0.5, 36), at(0.4, 0)], at(0, 34), probability);
    }
    const angle = Math.atan2(b.y - a.y, b.x - a.x);
    const reach = Math.hypot(b.x - a.x, b.y - a.y) * 0.4;
    const [out, back] = [from(a, angle - 0.3, reach), from(b, angle + Math.PI + 0.3, reach)];
    const label = from({ x: (out.x + back.x) / 2, y: (out.y + back.y) / 2 }, angle - Math.PI / 2, 9);
    return arrow(
      [from(a, angle - 0.3, radius), out, back, from(b, angle + Math.PI + 0.3, radius)],
      label,
      probability,
    );
  };

  const svg = shape('svg', {
    viewBox: '-175 -170 350 340',
    role: 'img',
    'aria-label': `The graph of ${states} states`,
  });
  centres.forEach((centre, i) => {
    svg.append(
      ...centres.flatMap((_, j) => edge(i, j)),
      shape('circle', {
        cx: centre.x,
        cy: centre.y,
        r: radius * Math.sqrt(Math.max(0, mass[i])),
        class: 'mass',
      }),
      shape('circle', { cx: centre.x, cy: centre.y, r: radius, class: 'state' }),
      shape('text', { ...centre }, `${i + 1}`),
    );
  });
  return svg;
}
