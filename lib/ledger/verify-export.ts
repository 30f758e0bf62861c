import { type Checkpoint, checkpointDigest } from "./checkpoint";
import { type ExportHeader, type ExportSeal, exportDigest, readEventLine } from "./export-format";
import { type Fault, Faults, Numbering } from "./faults";
import { checkLink, LogCheck, type Trust, whyNotGenuine } from "./log-check";
import { fingerprintOf, openSigned, type Signed } from "./signature";

/** What the auditor brings from outside the export. A kept checkpoint also tells the fingerprint. */
export interface Outside {
  fingerprint?: string;
  checkpoint?: Signed;
}

export interface ExportVerdict {
  ok: boolean;
  events: number;
  checkpoints: number;
  /** Of the key that the export was held to. */
  fingerprint: string;
  header?: ExportHeader;
  faults: Fault[];
  fault_count: number;
  /** What this run could not tell. */
  unchecked: string[];
}

/** The input can't be checked at all, which is not the same as failing the check. */
export class UnreadableExport extends Error {
  override name = "UnreadableExport";
}

export function keptAnchor(kept: Signed, fingerprint: string): Trust["anchors"][number] {
  try {
    const { number } = openSigned<Checkpoint>("checkpoint", kept, fingerprint);
    return { source: "the one that you kept", number, digest: checkpointDigest(kept) };
  } catch (error) {
    throw new UnreadableExport(`The kept checkpoint can't be used. ${whyNotGenuine(error)}`);
  }
}

/** Checks an export line by line, in constant memory. */
export async function verifyExport(lines: AsyncIterable<string> | Iterable<string>, outside: Outside = {}) {
  let check: ExportCheck | undefined;
  let number = 0;
  for await (const text of lines) {
    number++;
    const line = text.trim();
    if (line === "") continue;
    if (check) check.take(line, number);
    else check = new ExportCheck(line, outside);
    if (!check.header) break;
  }
  if (!check) throw new UnreadableExport("The file is empty.");
  return check.finish();
}

function signedIn(line: string, key: "export" | "checkpoint" | "seal"): Signed | undefined {
  try {
    const record = JSON.parse(line);
    return Object.keys(record).length === 1 && typeof record[key].certificate.root_key === "string"
      ? record[key]
      : undefined;
  } catch {
    return undefined;
  }
}

class ExportCheck {
  readonly header: ExportHeader | undefined;
  readonly #faults = new Faults();
  readonly #unchecked: string[] = [];
  readonly #fingerprint: string;
  readonly #digest: ReturnType<typeof exportDigest>;
  /** Only the whole log has unbroken chains. A selection is held to its own numbering. */
  readonly #log: LogCheck | undefined;
  readonly #numbering = new Numbering(1, this.#faults, {
    id: () => undefined,
    describe: (from, to) =>
      from === to ? `Event number ${from} of the export` : `Events ${from} to ${to} of the export`,
  });
  #events = 0;
  #seal: Signed | undefined;

  constructor(firstLine: string, { fingerprint, checkpoint: kept }: Outside) {
    const signed = signedIn(firstLine, "export");
    if (!signed) {
      throw new UnreadableExport(
        "The first line is not an export's header. Give the JSON Lines file as it was exported: CSV can't be verified.",
      );
    }
    this.#fingerprint = fingerprint ?? fingerprintOf((kept ?? signed).certificate.root_key);
    this.#digest = exportDigest(signed.payload);
    const anchors = kept ? [keptAnchor(kept, this.#fingerprint)] : [];
    if (!fingerprint && !kept) {
      this.#unchecked.push(
        "Who signed it. With no fingerprint from outside the export, anyone could have rewritten and signed the whole file. Pass --fingerprint.",
      );
    }
    this.header = this.#open<ExportHeader>(signed, "header");
    if (!this.header) return;
    if (this.header.format !== 1) throw new UnreadableExport("The export is in a format that this version can't read.");

    const { filter, checkpoint, expired_before: expiredBefore, exported_at } = this.header;
    if (filter) {
      if (kept) this.#unchecked.push("The kept checkpoint, but for its key. Only the whole log can be held to one.");
      return;
    }
    if (!kept) {
      this.#unchecked.push(
        "Whether the newest events were removed from the database together with their checkpoints. Pass --checkpoint with one that was kept elsewhere.",
      );
    } else if (JSON.parse(kept.payload).time > exported_at && (anchors[0]?.number ?? 0) > checkpoint.number) {
      throw new UnreadableExport("The kept checkpoint is newer than the export. Use an older one, or export again.");
    }
    anchors.push({ source: "the one that the header names", ...checkpoint });
    this.#log = new LogCheck({ fingerprint: this.#fingerprint, anchors, expiredBefore }, this.#faults, true);
  }

  take(line: string, number: number): void {
    const log = this.#log;
    const link = line.startsWith('{"n":') && readEventLine(line);
    const checkpoint = !link && log && signedIn(line, "checkpoint");
    if (this.#seal) {
      this.#faults.add("added", `Line ${number}: added after the seal.`);
    } else if (link) {
      this.#events++;
      this.#digest.add(link);
      if (log) log.event(link);
      // A fault in the whole log's chains has a better name than a line's number.
      if (!log || this.#faults.count === 0) this.#numbering.take(link.n);
      if (!log) checkLink(link, this.#faults);
    } else if (checkpoint) {
      log.expect(log.checkpoint(checkpoint));
    } else {
      this.#seal = signedIn(line, "seal");
      if (!this.#seal)
        this.#faults.add("altered", `Line ${number}: altered or reformatted, for no export has such a line.`);
    }
  }

  finish(): ExportVerdict {
    const faults = this.#faults;
    if (this.header) this.#checkEnd();
    return {
      ok: faults.count === 0,
      events: this.#events,
      checkpoints: this.#log?.checkpoints ?? 0,
      fingerprint: this.#fingerprint,
      header: this.header,
      faults: faults.first,
      fault_count: faults.count,
      unchecked: this.#unchecked,
    };
  }

  #checkEnd(): void {
    const faults = this.#faults;
    this.#log?.finish();
    if (!this.#seal) faults.add("removed", `The export has no seal: it was cut off after ${this.#events} events.`);
    const seal = this.#seal && this.#open<ExportSeal>(this.#seal, "seal");
    if (!seal) return;
    if (!this.#log) this.#numbering.end(seal.events);
    if (faults.count === 0 && this.#digest.value() !== seal.digest) {
      faults.add(
        "export",
        "The events are not the ones that were sealed: some were replaced, or put in another order.",
      );
    }
    for (const { kind, event, message } of seal.faults) {
      if (faults.first.some((known) => known.message === message)) continue;
      faults.add(kind, `In the database, when this was exported: ${message}`, event);
    }
    faults.count = Math.max(faults.count, seal.fault_count);
    if (!seal.whole_period) {
      this.#unchecked.push("Removals from stretches of the log that hold none of these events. Verify the whole log.");
    }
  }

  #open<Payload>(signed: Signed, name: string): Payload | undefined {
    try {
      return openSigned("export", signed, this.#fingerprint);
    } catch (error) {
      this.#faults.add("export", `The export's ${name} is not genuine. ${whyNotGenuine(error)}`);
      return undefined;
    }
  }
}
