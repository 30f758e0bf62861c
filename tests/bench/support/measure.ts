export const PASSES = Number(process.env.BENCH_PASSES ?? 5);

export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/**
 * Runs each contender once to warm up, then in turn for several passes, so that noise falls on all alike.
 * A contender gives one figure a pass; the answer holds each one's figures by name.
 */
export async function alternate(contenders, passes = PASSES) {
  const figures = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let pass = -1; pass < passes; pass++) {
    for (const [name, run] of Object.entries(contenders)) {
      const figure = await run();
      if (pass >= 0) figures[name].push(figure);
    }
  }
  return figures;
}

/** Repeats `round`, which gives how much work it did, for a while. The answer is work a second. */
export async function rateOf(round, seconds = 0.4) {
  const start = performance.now();
  let done = 0;
  do done += await round();
  while (performance.now() - start < seconds * 1000);
  return (done * 1000) / (performance.now() - start);
}

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each run's time in milliseconds. */
export async function timesOf(count, work) {
  const times = [];
  for (let index = 0; index < count; index++) times.push(await millisecondsOf(() => work(index)));
  return times;
}

export function ratios(ours, theirs) {
  return ours.map((figure, pass) => figure / theirs[pass]);
}
