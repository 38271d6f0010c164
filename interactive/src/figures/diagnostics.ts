import {
  coordinate,
  type Figure,
  type Layer,
  logDensity,
  mostIterations,
  type Points,
  seed,
  walkSteps,
} from '../figure';
import { type Definition, evaluate, run, typedDensity, vector } from '../library';
import { fixed } from '../numbers';
import { histogramOverTarget, outline, sequence, span } from '../shapes';

const normal = { density: '-x^2 / 2', start1: -6, start2: -2, start3: 2, start4: 6, from: -7, to: 7 };
const twoModes = { density: 'log_sum_exp(-2 * (x + 6)^2, -2 * (x - 6)^2)', step: 1, from: -9, to: 9 };
const presets = {
  'Well mixed': { ...normal, step: 2.4 },
  'Too small step': { ...normal, step: 0.05 },
  'Stuck in one mode': { ...twoModes, start1: -8, start2: -6, start3: 6, start4: 8 },
  'All in the same mode': { ...twoModes, start1: 5, start2: 6, start3: 7, start4: 8 },
};
const initial = { ...presets['Well mixed'], n: 4000, seed: 1 };
const colours = ['blue', 'orange', 'aqua', 'magenta'] as const;
const mostLag = 49;

export const diagnostics: Figure<typeof initial> = {
  title: 'Have the chains converged?',
  guide:
    'Four random-walk chains run from different starts, and the first half of each is dropped. Go through the ' +
    'presets, then lengthen the chains. One fault goes away, one stays, and one never shows in the diagnostics.',
  initial,
  presets,
  controls: {
    density: logDensity('x'),
    n: {
      label: 'Length of each chain',
      kind: 'slider',
      stops: [100, 200, 500, 1000, 2000, 4000, 10_000, 20_000, 50_000, 100_000, mostIterations],
      whole: true,
    },
    step: { label: 'Step s', kind: 'slider', stops: walkSteps },
    seed,
    start1: coordinate('Chain 1 starts at'),
    start2: coordinate('Chain 2 starts at'),
    start3: coordinate('Chain 3 starts at'),
    start4: coordinate('Chain 4 starts at'),
    from: coordinate('Plot from'),
    to: coordinate('Plot to'),
  },

  view(settings) {
    const { n: length, from, to } = settings;
    const definitions = [settings.start1, settings.start2, settings.start3, settings.start4].map(
      (x, i): Definition => ({
        kind: 'random_walk',
        logDensity: typedDensity(settings.density),
        start: { x },
        step: settings.step,
        seed: settings.seed,
        stream: ['diagnostics', `chain${i + 1}`],
      }),
    );
    const traces = definitions.map((definition) => run(definition, length)('x'));
    const warmup = Math.floor(length / 2);
    const draws = traces.map((trace) => trace.subarray(warmup + 1));
    const [a, b, c, d] = draws.map(vector);
    const found = evaluate(
      { a, b, c, d, x: '[a, b, c, d]' },
      {
        summary: '[rhat(x), ess_bulk(x), ess_tail(x), mean(x)]',
        lags: `concat(${['a', 'b', 'c', 'd'].map((x) => `autocorrelation(${x}, 0:${mostLag})`).join(', ')})`,
      },
    );
    const [rhat, bulk, tail, mean] = found.summary;
    const eachChain = (style: Layer['style'], points: (i: number) => Points): Layer[] =>
      colours.map((colour, i) => ({ label: `chain ${i + 1}`, colour, style, ...points(i) }));
    const { layers, notes } = histogramOverTarget(definitions[0], draws, span(from, to));
    return {
      draws,
      notes,
      readouts: {
        'R-hat': fixed(rhat),
        'Bulk ESS': fixed(bulk, 0),
        'Tail ESS': fixed(tail, 0),
        Mean: fixed(mean),
        'R-hat below 1.01, ESS above 400': rhat < 1.01 && Math.min(bulk, tail) > 400 ? 'yes' : 'no',
      },
      plots: [
        {
          title: 'The traces',
          shape: 'wide',
          x: { label: 'iteration', min: 0, max: length, whole: true },
          y: { label: 'x', min: from, max: to },
          layers: [
            ...eachChain('thin', (i) => outline(traces[i], 200)),
            { label: 'warm-up', colour: 'grey', style: 'shade', x: [0, warmup], y: [to, to] },
          ],
        },
        {
          title: 'Autocorrelation after warm-up',
          x: { label: 'lag', min: 0, max: mostLag + 1, whole: true },
          y: { label: 'autocorrelation', min: -0.4, max: 1 },
          layers: eachChain('line', (i) => ({
            x: sequence(mostLag + 1),
            y: found.lags.slice(i * (mostLag + 1), (i + 1) * (mostLag + 1)),
          })),
        },
        {
          title: 'All draws after warm-up',
          x: { label: 'x', min: from, max: to },
          y: { label: 'density', min: 0 },
          layers,
        },
      ],
    };
  },
};
