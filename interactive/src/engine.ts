// The page's side of the worker.

import type { Settings, View } from './figure';

export interface Question {
  name: string;
  settings: Settings;
}

/** After `broken`, the library's memory cannot be trusted. */
export type Answer = { view: View } | { refusal: string; broken?: boolean };

const mostSeconds = 10;

/** Takes one question at a time. */
export class Engine {
  // A page opened from disk may start a worker from a blob, but not from a file.
  private readonly source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  private worker = new Worker(this.source);

  async ask(question: Question): Promise<Answer> {
    let timer = 0;
    const answer = await new Promise<Answer>((resolve) => {
      const giveUp = (refusal: string) => () => {
        resolve({ refusal, broken: true });
      };
      timer = window.setTimeout(
        giveUp(`this took more than ${mostSeconds} seconds; try fewer iterations or a simpler formula`),
        mostSeconds * 1000,
      );
      this.worker.onerror = giveUp(
        "the library did not start; the page needs the browser's permission to run a worker",
      );
      this.worker.onmessage = ({ data }: MessageEvent<Answer>) => {
        resolve(data);
      };
      this.worker.postMessage(question);
    });
    clearTimeout(timer);
    if ('refusal' in answer && answer.broken) {
      this.worker.terminate();
      this.worker = new Worker(this.source);
    }
    return answer;
  }
}
