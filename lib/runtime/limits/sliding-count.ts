const SLICES = 60;

/** Counts what happened within a span. It forgets up to a sixtieth of the span late, and never early. */
export class SlidingCount {
  readonly #sliceMs: number;
  readonly #slices: { index: number; count: number }[] = [];
  #total = 0;

  constructor(spanMs: number) {
    this.#sliceMs = spanMs / SLICES;
  }

  total(now: number): number {
    const oldest = Math.floor(now / this.#sliceMs) - SLICES;
    while (this.#slices[0] && this.#slices[0].index < oldest) this.#total -= this.#slices.shift()?.count ?? 0;
    return this.#total;
  }

  add(now: number, amount = 1): void {
    const index = Math.floor(now / this.#sliceMs);
    const last = this.#slices.at(-1);
    if (last && last.index >= index) last.count += amount;
    else this.#slices.push({ index, count: amount });
    this.#total += amount;
  }
}
