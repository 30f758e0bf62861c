import { createHash } from "node:crypto";

/** `BENCH_SEED` gives inputs that nothing was tuned to. */
export const SEED = process.env.BENCH_SEED ?? "1";

export function seeded(label) {
  let state = createHash("sha256").update(`${SEED} ${label}`).digest().readUInt32LE() || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, pick: (items) => items[below(items.length)] };
}
