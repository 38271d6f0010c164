import type { Figure } from '../figure';
import { chain } from './chain';
import { diagnostics } from './diagnostics';
import { gibbs } from './gibbs';
import { hmc } from './hmc';
import { metropolis } from './metropolis';

/** By the name of its page, in the lesson's order. */
export const figures: Record<string, Figure> = { chain, metropolis, gibbs, hmc, diagnostics };
