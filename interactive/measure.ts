// Times each page in Chromium: until its first picture, and while it plays on from 100,000 draws.
// Usage: npm run measure

import { chromium } from '@playwright/test';
import { launchOptions } from './playwright.config';
import { figures } from './src/figures';
import { address } from './tests/figure';

const seconds = 3;
const drawn = 'section[aria-busy=false]';
const browser = await chromium.launch(launchOptions);
const rows: Record<string, Record<string, number>> = {};
const system = await browser.newBrowserCDPSession();

/** Of all the browser's processes. Unlike the clock, it does not depend on what else the machine is doing. */
async function cpuSeconds(): Promise<number> {
  const { processInfo } = await system.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((sum, each) => sum + each.cpuTime, 0);
}

for (const [name, { buttons }] of Object.entries(figures)) {
  const page = await browser.newPage({ viewport: { width: 900, height: 1100 } });
  await page.waitForTimeout(1000); // for the last page's processes to end
  const before = await cpuSeconds();
  await page.goto(address(name).href);
  const ready = await page.waitForFunction(`document.querySelector('${drawn}') && performance.now()`);
  rows[name] = { 'ms until ready': Math.round(Number(await ready.jsonValue())) };
  rows[name]['ms of CPU'] = Math.round(1000 * ((await cpuSeconds()) - before));
  if (buttons) {
    await page.goto(address(name, { n: name === 'chain' ? 0 : 100_000 }).href);
    await page.getByRole('button', { name: 'Play' }).click();
    await page.locator(drawn).waitFor();
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const [frames, pictures] = await page.evaluate<number[]>(`new Promise((resolve) => {
      const counts = [0, 0];
      (function count() { ++counts[0]; requestAnimationFrame(count); })();
      new MutationObserver(() => ++counts[1]).observe(document.querySelector('dl'), { childList: true, subtree: true });
      setTimeout(() => resolve(counts), ${seconds * 1000});
    })`);
    const { metrics } = await session.send('Performance.getMetrics');
    const busy = metrics.find((metric) => metric.name === 'TaskDuration')?.value ?? NaN;
    rows[name]['frames a second'] = Math.round(frames / seconds);
    rows[name]['new readouts a second'] = Math.round(pictures / seconds);
    rows[name]["% of a core for the page's thread"] = Math.round((100 * busy) / seconds);
  }
  await page.close();
}
await browser.close();
console.table(rows);
