// usage: node bench/scroll.js URL
// Opens the page of a long file in Chromium, and times its loading and the frames while it is scrolled through.

import { launchBrowser } from "../tests/browser/browser.js";

/* global document, requestAnimationFrame */

const FRAMES = 300;
const PIXELS_PER_FRAME = { wheel: 120, "a page a frame": 800 };

/** Runs in the page. */
async function scroll([frames, pixels]) {
  const source = document.querySelector(".source");
  const nextFrame = () => new Promise(requestAnimationFrame);
  const times = [];
  for (let last = await nextFrame(); times.length < frames;) {
    source.scrollTop += pixels;
    const now = await nextFrame();
    times.push(now - last);
    last = now;
  }
  return times.sort((a, b) => a - b);
}

const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;

  await page.goto(process.argv[2], { waitUntil: "commit" });
  for (const [stage, selector] of Object.entries({
    "first lines": ".line a",
    "whole file": ".source:not([aria-busy])",
  })) {
    const time = await page.waitForFunction((wanted) => document.querySelector(wanted) && performance.now(), selector);
    console.log(`${stage}: ${Math.round(await time.jsonValue())} ms`);
  }
  for (const [name, pixels] of Object.entries(PIXELS_PER_FRAME)) {
    const before = await busySeconds();
    const times = await page.evaluate(scroll, [FRAMES, pixels]);
    const work = (((await busySeconds()) - before) * 1000) / FRAMES;
    const at = (share) => `${times[Math.ceil(share * FRAMES) - 1].toFixed(0)} ms`;
    console.log(`${name}: median frame ${at(0.5)}, 95% under ${at(0.95)}, longest ${at(1)}`);
    console.log(`  ${work.toFixed(1)} ms of processor time a frame on the page's thread`);
  }
} finally {
  await browser.close();
}
