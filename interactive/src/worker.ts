// The library runs here, so that no run, however long, holds up the page.

import instantiate from 'mixwell-wasm';
import packed from 'mixwell-wasm-gzip';
import type { Answer, Question } from './engine';
import { Refusal } from './figure';
import { figures } from './figures';
import { bind } from './library';

async function load(): Promise<void> {
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  bind(await instantiate({ wasmBinary: await new Response(unpacked).arrayBuffer() }));
}

async function answer({ name, settings }: Question): Promise<Answer> {
  try {
    await loaded;
    return { view: figures[name].view(settings) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    const cause = error instanceof Error ? error.message : 'out of memory';
    return { refusal: `the browser could not run this (${cause}); try something smaller`, broken: true };
  }
}

const loaded = load();
onmessage = async ({ data }: MessageEvent<Question>) => {
  postMessage(await answer(data));
};
