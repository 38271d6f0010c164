import { count, type Figure, hundredths, type Layer, mostIterations, seed } from '../figure';
import { type Definition, evaluate, run, statistic, vector } from '../library';
import { fixed, list } from '../numbers';
import { cloud, sequence, targetContours } from '../shapes';

const initial = { rho: 0.8, independent: false, n: 0, seed: 1 };
const mostStairs = 200;
const mostLags = 40;

export const gibbs: Figure<typeof initial> = {
  title: 'Gibbs sampling moves along the axes',
  guide:
    'A sweep draws x₁ given x₂, then x₂ given the new x₁. As ρ nears 1 the target narrows to a ridge, ' +
    'the stairs get short, and each sweep tells less.',
  initial,
  buttons: { Sweep: 1, 'Run 200 sweeps': 200 },
  pace: 20,
  controls: {
    rho: { label: 'Correlation ρ', kind: 'slider', stops: hundredths(-0.99, 0.99) },
    independent: { label: 'Show independent draws', kind: 'switch' },
    n: count('Sweeps', mostIterations),
    seed,
  },

  view({ rho, independent, n, ...settings }) {
    const sweeps = (name: string, first: string): Definition => ({
      kind: 'gibbs',
      constants: { rho, spread: 'sqrt(1 - rho^2)' },
      logDensity: '-(x1^2 - 2 * rho * x1 * x2 + x2^2) / (2 * spread^2)',
      updates: [first, 'x2 ~ normal(rho * x1, spread)'],
      start: { x1: -2, x2: -2 * rho },
      seed: settings.seed,
      stream: ['gibbs', name],
    });
    const definition = sweeps('chain', 'x1 ~ normal(rho * x2, spread)');
    const [x1, x2] = ['x1', 'x2'].map(run(definition, n));
    const draws = x1.subarray(1);

    const stairs = Math.min(n, mostStairs);
    const corners = sequence(2 * stairs + 1, 2 * (n - stairs));
    const layers: Layer[] = [
      { label: 'now', colour: 'blue', style: 'discs', x: [x1[n]], y: [x2[n]] },
      targetContours(definition, [-4, 4], [-4, 4]),
      {
        label: 'Gibbs',
        colour: 'blue',
        style: 'thin',
        x: corners.map((i) => x1[Math.ceil(i / 2)]),
        y: corners.map((i) => x2[Math.floor(i / 2)]),
      },
    ];
    if (independent) {
      const [x, y] = ['x1', 'x2'].map(run(sweeps('independent', 'x1 ~ normal(0, 1)'), stairs));
      layers.push({
        label: 'independent',
        colour: 'violet',
        style: 'cloud',
        ...cloud(x.subarray(1), y.subarray(1)),
      });
    }

    const lags = sequence(mostLags + 1);
    const measured =
      n < 4
        ? []
        : evaluate({ x: vector(draws) }, { r: `autocorrelation(x, 0:${Math.min(mostLags, n - 1)})` }).r;
    const theory = evaluate({ rho }, { r: `(rho^2)^(0:${mostLags})`, time: '(1 + rho^2) / (1 - rho^2)' });
    // The estimate of an autocorrelation time needs a run of some fifty of them.
    const enough = Math.ceil(50 * theory.time[0]);
    return {
      notes:
        n > 0 && n < enough
          ? [`Estimates from a short run tend to be too low; this ρ needs about ${enough} sweeps.`]
          : [],
      readouts: {
        Position: list([x1[n], x2[n]]),
        'Lag-1 autocorrelation': fixed(measured[1] ?? NaN),
        'ρ²': fixed(theory.r[1]),
        'Sweeps per independent draw': fixed(statistic('autocorrelation_time(x)', draws), 1),
        '(1 + ρ²) / (1 − ρ²)': fixed(theory.time[0], 1),
      },
      plots: [
        {
          title: n > mostStairs ? `The last ${mostStairs} sweeps` : 'The staircase',
          shape: 'square',
          x: { label: 'x₁', min: -4, max: 4 },
          y: { label: 'x₂', min: -4, max: 4 },
          layers,
        },
        {
          title: 'Autocorrelation of x₁',
          shape: 'square',
          x: { label: 'lag t', min: 0, max: mostLags, whole: true },
          y: { label: 'autocorrelation', min: -0.4, max: 1 },
          layers: [
            {
              label: 'measured',
              colour: 'blue',
              style: 'beads',
              x: lags.slice(0, measured.length),
              y: measured,
            },
            { label: 'ρ²ᵗ', colour: 'orange', style: 'dashed', x: lags, y: theory.r },
          ],
        },
      ],
    };
  },
};
