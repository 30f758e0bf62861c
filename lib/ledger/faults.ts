export const FAULT_KINDS = ["altered", "removed", "reordered", "added", "checkpoint", "export"] as const;

export interface Fault {
  kind: (typeof FAULT_KINDS)[number];
  /** `STREAM:POSITION` of the first event concerned, where it is known. */
  event?: string;
  message: string;
}

const MOST_KEPT = 100;

/** Keeps the first few and counts the rest, so that a ruined log takes no more memory than a sound one. */
export class Faults {
  readonly first: Fault[] = [];
  count = 0;

  add(kind: Fault["kind"], message: string, event?: string): Fault {
    const fault = { kind, event, message };
    if (this.count++ < MOST_KEPT) this.first.push(fault);
    return fault;
  }
}

interface Naming {
  /** As in "Event 5" or "Events 5 to 9". */
  describe(from: number, to: number): string;
  id(number: number): string | undefined;
}

/** Expects consecutive numbers, and tells one that is missing from one that is out of place or there twice. */
export class Numbering {
  #skipped: { from: number; to: number; fault: Fault } | undefined;

  constructor(
    public next: number,
    private readonly faults: Faults,
    private readonly naming: Naming,
  ) {}

  /** Whether `number` is the one that was due. */
  take(number: number): boolean {
    const { next, faults, naming } = this;
    this.next = Math.max(next, number + 1);
    if (number === next) return true;
    const skipped = this.#skipped;
    if (number > next) {
      this.#skipped = { from: next, to: number - 1, fault: this.#removed(next, number - 1, "") };
    } else if (skipped && number >= skipped.from && number <= skipped.to) {
      skipped.fault.kind = "reordered";
      skipped.fault.message = `${naming.describe(skipped.from, skipped.to)}: out of order.`;
    } else {
      faults.add("added", `${naming.describe(number, number)}: there twice, or out of order.`, naming.id(number));
    }
    return false;
  }

  /** Whether it got as far as `last`. */
  end(last: number): boolean {
    if (this.next <= last) this.#removed(this.next, last, ", cut off at the end");
    return this.next > last;
  }

  #removed(from: number, to: number, how: string): Fault {
    return this.faults.add("removed", `${this.naming.describe(from, to)}: removed${how}.`, this.naming.id(from));
  }
}
