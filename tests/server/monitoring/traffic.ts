import { seeded } from "@/tests/bench/support/random";

export const SLICES_AN_HOUR = 360;
export const KINDS = ["steady", "office-hours", "bursty", "once-a-night"];

function dice(seed) {
  const { next } = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
  return {
    next,
    between: (low, high) => low * (high / low) ** next(),
    wobble: (spread) => Math.exp(spread * normal()),
    poisson(mean) {
      if (mean > 30) return Math.max(0, Math.round(mean + Math.sqrt(mean) * normal()));
      let count = 0;
      if (mean > 0) for (let left = next() * Math.exp(mean); left > 1; left *= next()) count++;
      return count;
    },
  };
}

/** How hard each kind of agent works, as a share of its working rate, at a time in its own zone. */
const SHAPES = {
  steady: () => () => 1,
  "office-hours": () => (hour) => {
    const [day, time] = [Math.floor(hour / 24) % 7, hour % 24];
    if (day >= 5 || time < 8 || time >= 19) return 0.02;
    return time < 9 || time >= 18 || (time >= 12 && time < 13) ? 0.5 : 1;
  },
  bursty(roll) {
    const gap = 24 / roll.between(3, 40);
    let burst = { from: 0, to: 0, size: 1 };
    return (hour) => {
      if (hour >= burst.to) {
        const from = hour - gap * Math.log(1 - roll.next());
        burst = { from, to: from + roll.between(1, 15) / 60, size: roll.wobble(0.25) };
      }
      return hour >= burst.from ? burst.size : 0.03;
    };
  },
  "once-a-night"(roll) {
    let run = { day: -1, from: 0, to: 0 };
    return (hour) => {
      const day = Math.floor(hour / 24);
      if (day !== run.day) {
        const from = day * 24 + 1.75 + roll.next() / 2;
        run = { day, from, to: from + roll.between(15, 50) / 60 };
      }
      return hour >= run.from && hour < run.to ? 1 : 0;
    };
  },
};

/** One made-up agent's calls, sensitive calls and denials in each 10 seconds. Its pace varies by day and by 10 minutes. */
export function makeAgent(kind, seed, days, [slowest, fastest]) {
  const roll = dice(seed);
  const perSecond = roll.between(slowest, fastest) / 60;
  const shares = { sensitive: roll.between(0.01, 0.15), denials: roll.between(0.002, 0.05) };
  const zone = Math.floor(roll.next() * 168);
  const shape = SHAPES[kind](roll);
  const length = days * 24 * SLICES_AN_HOUR;
  const slices = {
    calls: new Uint32Array(length),
    sensitive: new Uint32Array(length),
    denials: new Uint32Array(length),
  };
  let [daily, lately] = [1, 1];
  for (let slice = 0; slice < length; slice++) {
    if (slice % (24 * SLICES_AN_HOUR) === 0) daily = roll.wobble(0.15);
    if (slice % 60 === 0) lately = roll.wobble(0.15);
    const mean = 10 * perSecond * daily * lately * shape(zone + slice / SLICES_AN_HOUR);
    if (mean === 0) continue;
    slices.sensitive[slice] = roll.poisson(mean * shares.sensitive);
    slices.denials[slice] = roll.poisson(mean * shares.denials);
    const plain = roll.poisson(mean * (1 - shares.sensitive - shares.denials));
    slices.calls[slice] = plain + slices.sensitive[slice] + slices.denials[slice];
  }
  return { perSecond, shares, slices, roll };
}
