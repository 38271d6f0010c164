// The readouts against build/mixwell.

import { expect } from '@playwright/test';
import { mixwell, nativeLastDraw, scratchFile, test } from './figure';

test('a typed matrix gives what mixwell chain gives', async ({ figure }) => {
  const rows = [
    [0.1, 0.6, 0.3],
    [0.5, 0.25, 0.25],
    [0.05, 0.15, 0.8],
  ];
  const native = mixwell('chain', scratchFile('matrix.csv', rows.join('\n'))) as {
    stationary: number[][];
    second_eigenvalue_modulus: number;
  };
  await figure.open('chain');
  for (const text of [
    JSON.stringify(rows),
    rows.join('\n'),
    rows.map((row) => `${row.join('\t')}\n\n`).join(''),
  ]) {
    await figure.press('Weather');
    await figure.type('Transition matrix', text);
    await figure.expectNear('Stationary π', native.stationary[0]);
    await figure.expectNear('|λ₂|', native.second_eigenvalue_modulus);
  }
});

test('the saved draws give the same R-hat and ESS in mixwell diagnose', async ({ figure, page }) => {
  await figure.open('diagnostics');
  for (const preset of ['Well mixed', 'Too small step']) {
    await figure.press(preset);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      figure.press('Save the draws as CSV'),
    ]);
    const file = test.info().outputPath('draws.csv');
    await download.saveAs(file);
    const native = mixwell('diagnose', file) as {
      chains: number;
      draws: number;
      variables: Record<string, number>[];
    };
    expect([native.chains, native.draws]).toEqual([4, 2000]);
    await figure.expectNear('R-hat', native.variables[0].rhat);
    await figure.expectNear('Bulk ESS', native.variables[0].ess_bulk, 0.5);
    await figure.expectNear('Tail ESS', native.variables[0].ess_tail, 0.5);
  }
});

test('Metropolis draws what mixwell run draws', async ({ figure }) => {
  await figure.open('metropolis');
  await figure.press('Step', 'Run 1000');
  const run = {
    target: { parameters: { x: 'real' }, log_density: '-x^2 / 2' },
    sampler: { kind: 'random_walk', step: 1 },
    start: { x: 0 },
    draws: 1001,
  };
  await figure.expectNear('Position', nativeLastDraw('metropolis', run, 'x'), 0.001);
});

const density = '-(x1^2 - 1.6 * x1 * x2 + x2^2) / 0.72';
const target = { parameters: { x1: 'real', x2: 'real' }, log_density: density };
const samplers = [
  {
    page: 'gibbs',
    sampler: { kind: 'gibbs', updates: ['x1 ~ normal(0.8 * x2, 0.6)', 'x2 ~ normal(0.8 * x1, 0.6)'] },
  },
  { page: 'hmc', sampler: { kind: 'hmc', step: 0.15, leapfrogs: 15 } },
  { page: 'hmc', sampler: { kind: 'nuts', step: 0.15 } },
];

for (const { page, sampler } of samplers) {
  test(`${sampler.kind} draws what mixwell run draws`, async ({ figure }) => {
    const start = { x1: -2, x2: -1.6 };
    await figure.open(page, { density, sampler: sampler.kind, ...start, n: 100 });
    const run = { target, sampler, start, draws: 100 };
    await figure.expectNear(
      'Position',
      ['x1', 'x2'].map((x) => nativeLastDraw(page, run, x)),
      0.001,
    );
  });
}
