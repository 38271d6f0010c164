import { Panel } from './charts';
import { button, element, setText } from './dom';
import type { View } from './figure';
import { stateGraph } from './state-graph';

function save(chains: Float64Array[]): void {
  const rows = chains.flatMap((draws, chain) => Array.from(draws, (x) => `${chain + 1},${x}\n`));
  const href = URL.createObjectURL(new Blob(['chain,x\n', rows.join('')], { type: 'text/csv' }));
  element('a', { href, download: 'draws.csv' }).click();
  URL.revokeObjectURL(href);
}

/** The readouts and the plots. */
export class Display {
  readonly readouts = element('dl');
  private readonly notes = element('p', { className: 'notes' });
  private readonly graph = element('div');
  private readonly plots = element('div', { className: 'plots' });
  private readonly saving = button('Save the draws as CSV', () => {
    save(this.view?.draws ?? []);
  });
  private readonly panels: Panel[] = [];
  private view?: View;
  readonly root = element('section', { ariaLabel: 'Results' }, this.readouts, this.notes, this.plots);

  constructor() {
    matchMedia('(prefers-color-scheme: dark)').onchange = () => {
      if (this.view) this.show(this.view);
    };
  }

  get isEmpty(): boolean {
    return this.view === undefined;
  }

  show(view: View): void {
    if (!this.view && view.draws) this.root.append(this.saving);
    if (!this.view && view.graph)
      this.plots.append(element('figure', {}, element('figcaption', {}, 'The states'), this.graph));
    this.view = view;
    Object.entries(view.readouts).forEach(([label, text], i) => {
      const row =
        this.readouts.children.item(i) ??
        this.readouts.appendChild(element('div', {}, element('dt'), element('dd')));
      setText(row.children[0], label);
      setText(row.children[1], text);
    });
    setText(this.notes, view.notes?.join(' ') ?? '');
    if (view.graph) this.graph.replaceChildren(stateGraph(view.graph));
    view.plots.forEach((plot, i) => {
      (this.panels[i] ??= new Panel(this.plots, plot)).draw(plot);
    });
  }
}
