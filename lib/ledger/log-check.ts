import { eventId, type Link, linkHash } from "./chain";
import { type Checkpoint, checkpointDigest, type Stretch } from "./checkpoint";
import { type Faults, Numbering } from "./faults";
import { isExpired } from "./months";
import { openSigned, SignatureError, type Signed } from "./signature";

/** What is trusted before the log is read. */
export interface Trust {
  fingerprint: string;
  /** Checkpoints that the log must still hold, by where they came from. */
  anchors: { source: string; number: number; digest: string }[];
  expiredBefore: string | null;
}

/** Recomputes a log that is given as each checkpoint followed by its events. It holds one checkpoint at a time. */
export class LogCheck {
  checkpoints = 0;
  /** How many events the checkpoints vouch for, expired ones included. */
  sealed = 0;
  #last: { number: number; digest: string | null } | undefined;
  #open = new Map<string, StretchCheck[]>();

  /** A check of a period, rather than `fromStart`, takes its first checkpoint's place on its signature alone. */
  constructor(
    private readonly trust: Trust,
    private readonly faults: Faults,
    fromStart: boolean,
  ) {
    if (fromStart) this.#last = { number: 0, digest: null };
  }

  /** Gives the stretches that it vouches for and that have not expired. Pass those to check to `expect`. */
  checkpoint(signed: Signed | undefined): Stretch[] {
    this.#close();
    this.checkpoints++;
    const last = this.#last;
    let checkpoint: Checkpoint;
    try {
      checkpoint = openSigned("checkpoint", signed as Signed, this.trust.fingerprint);
    } catch (error) {
      const name = last ? `The checkpoint after number ${last.number}` : "A checkpoint";
      this.faults.add("checkpoint", `${name} is not genuine. ${whyNotGenuine(error)}`);
      this.#last = undefined;
      return [];
    }
    const { number, previous, stretches } = checkpoint;
    const digest = checkpointDigest(signed as Signed);
    if (last && (number !== last.number + 1 || previous !== last.digest)) {
      this.faults.add("checkpoint", `Checkpoint ${last.number + 1} was removed, or an earlier one was replaced.`);
    }
    for (const anchor of this.trust.anchors) {
      if (anchor.number !== number || anchor.digest === digest) continue;
      this.faults.add("checkpoint", `Checkpoint ${number} differs from ${anchor.source}: the log was rewritten.`);
    }
    this.#last = { number, digest };
    for (const { first, last } of stretches) this.sealed += last - first + 1;
    return stretches.filter((stretch) => !isExpired(stretch, this.trust.expiredBefore));
  }

  expect(stretches: Stretch[]): void {
    for (const stretch of stretches) {
      const checks = this.#open.get(stretch.stream) ?? [];
      this.#open.set(stretch.stream, [...checks, new StretchCheck(stretch, this.faults)]);
    }
  }

  /** Whether the event matches its own hash. */
  event(link: Link): boolean {
    const check = this.#open.get(link.stream)?.find(({ stretch }) => link.position <= stretch.last);
    if (check && link.position >= check.stretch.first) return check.take(link);
    this.faults.add(
      "added",
      `Event ${eventId(link)}: added or moved, for its checkpoint does not list it.`,
      eventId(link),
    );
    return false;
  }

  finish(): void {
    this.#close();
    const end = this.#last?.number;
    for (const { source, number } of this.trust.anchors) {
      if (end === undefined || end >= number) continue;
      this.faults.add(
        "removed",
        `The log ends at checkpoint ${end}, but ${source} is number ${number}: its end was cut off.`,
      );
    }
  }

  #close(): void {
    for (const checks of this.#open.values()) for (const check of checks) check.end();
    this.#open.clear();
  }
}

export function whyNotGenuine(error: unknown): string {
  return error instanceof SignatureError ? error.message : "It is damaged.";
}

/** How far to look for the place that a moved event's hash was made for. */
const NEARBY = [-3, -2, -1, 1, 2, 3];

/** Whether an event matches its own hash. If not, it says what became of it. */
export function checkLink(link: Link, faults: Faults): boolean {
  if (linkHash(link) === link.hash) return true;
  const places = [link.seq, ...NEARBY.map((step) => link.position + step)];
  const origin = places.find((position) => linkHash({ ...link, position }) === link.hash);
  const id = eventId(link);
  if (origin === undefined) faults.add("altered", `Event ${id}: altered, for it does not match its hash.`, id);
  else faults.add("reordered", `Event ${id}: out of order, for it was stored at position ${origin}.`, id);
  return false;
}

class StretchCheck {
  readonly #numbering: Numbering;
  /** Unknown after a fault, so that one edit is reported once. */
  #hash: string | undefined;

  constructor(
    readonly stretch: Stretch,
    private readonly faults: Faults,
  ) {
    this.#hash = stretch.previous;
    this.#numbering = new Numbering(stretch.first, faults, {
      id: (position) => this.#id(position),
      describe: (from, to) => (from === to ? `Event ${this.#id(from)}` : `Events ${this.#id(from)} to ${to}`),
    });
  }

  take(link: Link): boolean {
    const isDue = this.#numbering.take(link.position);
    const isIntact = checkLink(link, this.faults);
    if (isDue && isIntact && this.#hash !== undefined && link.previous !== this.#hash) {
      const id = this.#id(Math.max(link.position - 1, this.stretch.first));
      this.faults.add("altered", `Event ${id}: altered and given a new hash, which the chain does not follow.`, id);
    }
    this.#hash = isDue && isIntact ? link.hash : undefined;
    return isIntact;
  }

  end(): void {
    const { first, last, hash } = this.stretch;
    if (!this.#numbering.end(last) || this.#hash === undefined || this.#hash === hash) return;
    const id = this.#id(first);
    const which = first === last ? `Event ${id}` : `Events ${id} to ${last}, one or more of them`;
    this.faults.add("altered", `${which}: rewritten with new hashes, which the checkpoint did not sign.`, id);
  }

  #id(position: number): string {
    return eventId({ stream: this.stretch.stream, position });
  }
}
