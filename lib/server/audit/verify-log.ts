import type { Verification } from "@/lib/contracts/audit-review";
import { eventId, type Link } from "@/lib/ledger/chain";
import type { Stretch } from "@/lib/ledger/checkpoint";
import { Faults } from "@/lib/ledger/faults";
import { LogCheck, type Trust } from "@/lib/ledger/log-check";
import type { Signed } from "@/lib/ledger/signature";
import { keptAnchor } from "@/lib/ledger/verify-export";
import type { Sql } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { type LastCheckpoint, lastCheckpoint, readSigned, sealLog } from "./checkpoints";
import { searchColumns } from "./columns";
import { readBody } from "./event-store";
import { linksIn, type StoredLink, storedCheckpoints, stretchesHolding } from "./read-links";
import type { Condition } from "./selection";
import { streamAnswer } from "./stream-answer";

/** One pass over the stored log, which gathers what is wrong with it. */
export class StoredLogCheck {
  readonly faults = new Faults();
  events = 0;
  checkpoints = 0;
  #selected = 0;

  constructor(
    private readonly services: Services,
    private readonly upTo: LastCheckpoint,
    private readonly anchors: Trust["anchors"] = [],
  ) {}

  /** Checks everything, and hands on what it reads. */
  async *whole(): AsyncGenerator<{ checkpoint: Signed | undefined } | { links: Link[] }> {
    const { sql } = this.services;
    const census = await takeCensus(sql, this.upTo.expired_before);
    const log = this.#start(true);
    for await (const row of storedCheckpoints(sql, 1, census.checkpoint)) {
      const checkpoint = readSigned(row.signed);
      const stretches = log.checkpoint(checkpoint);
      yield { checkpoint };
      for await (const links of this.#read(log, stretches, () => "true")) yield { links };
    }
    await this.#finish(log);

    for (const id of census.strays)
      this.faults.add("added", `Event ${id}: added, for its stream does not reach it.`, id);
    if (this.faults.count > 0) return;
    if (census.sealed !== log.sealed) {
      this.faults.add(
        "checkpoint",
        `The streams count ${census.sealed} sealed events and the checkpoints ${log.sealed}: checkpoints were removed, or a stream's head was edited.`,
      );
    } else if (census.stored > this.events) {
      this.faults.add("added", `${census.stored - this.events} events were added among those that have expired.`);
    }
  }

  /** Checks the period in which a selection was stored. Returns whether it could afford all of that period. */
  async around(selection: Condition, found: { count: number; from: string; to: string }): Promise<boolean> {
    const { sql } = this.services;
    const [start] = await sql<{ number: number }>(
      "SELECT number FROM checkpoints WHERE sealed_at >= $1 ORDER BY sealed_at, number LIMIT 1",
      [new Date(Date.parse(found.from) - MARGIN_MS)],
    );
    const log = this.#start(false);
    let isWhole = true;
    for await (const row of storedCheckpoints(sql, start?.number ?? 1, this.upTo.number)) {
      const all = log.checkpoint(readSigned(row.signed));
      const size = all.reduce((sum, { first, last }) => sum + last - first + 1, 0);
      const isAffordable = this.events + size <= Math.max(AFFORDABLE_EVENTS, found.count);
      const stretches = isAffordable ? all : await stretchesHolding(sql, all, selection);
      isWhole &&= stretches.length === all.length;
      for await (const _ of this.#read(log, stretches, selection));
      if (this.#selected >= found.count && row.sealed_at.getTime() > Date.parse(found.to) + MARGIN_MS) break;
    }
    await this.#finish(log);
    if (this.#selected < found.count) {
      this.faults.add("added", `No checkpoint vouches for ${found.count - this.#selected} of these events.`);
    }
    return isWhole;
  }

  #start(fromStart: boolean): LogCheck {
    const { fingerprint } = this.services.signer;
    const trust = { fingerprint, anchors: this.anchors, expiredBefore: this.upTo.expired_before };
    return new LogCheck(trust, this.faults, fromStart);
  }

  async *#read(log: LogCheck, stretches: Stretch[], selection: Condition): AsyncGenerator<StoredLink[]> {
    log.expect(stretches);
    for await (const links of linksIn(this.services.sql, stretches, selection)) {
      for (const link of links) {
        this.events++;
        if (link.selected) this.#selected++;
        if (!log.event(link) || link.columns === searchColumns(readBody(link.body))) continue;
        const id = eventId(link);
        this.faults.add("altered", `Event ${id}: its search columns were edited, so a search can miss it.`, id);
      }
      yield links;
    }
  }

  async #finish(log: LogCheck): Promise<void> {
    log.finish();
    this.checkpoints = log.checkpoints;
    const now = await lastCheckpoint(this.services.db, this.services.signer.fingerprint);
    if (now?.expired_before !== this.upTo.expired_before) {
      throw new Problem("conflict", "Retention removed old events while the log was being read. Try again.");
    }
  }
}

/** Takes in replicas' clocks, and a request's first or last events where those were removed. */
const MARGIN_MS = 5 * 60_000;
const AFFORDABLE_EVENTS = 200_000;

/** One statement, so that its figures are of one moment. They show what no checkpoint leads to. */
async function takeCensus(sql: Sql, expiredBefore: string | null) {
  const [census] = await sql<{ checkpoint: number; sealed: number; stored: number; strays: string[] }>(
    `SELECT (SELECT max(number) FROM checkpoints) AS checkpoint,
            (SELECT coalesce(sum(sealed_position), 0)::float8 FROM streams) AS sealed,
            (SELECT count(*)::float8 FROM events JOIN streams ON id = stream
             WHERE events.position <= sealed_position AND events.received_at >= $1) AS stored,
            ARRAY(SELECT stream || ':' || events.position FROM events LEFT JOIN streams ON id = stream
                  WHERE events.position NOT BETWEEN 1 AND coalesce(streams.position, 0) LIMIT 100) AS strays`,
    [new Date(`${expiredBefore ?? "1970-01"}-01`)],
  );
  return census as NonNullable<typeof census>;
}

const SIGN_OF_LIFE_MS = 5000;

export const verifyLog: Handler<"POST /api/v1/audit/verification"> = async (services, { person, body, http }) => {
  const anchors = body.checkpoint ? [anchorOf(body.checkpoint, services.signer.fingerprint)] : [];
  const check = new StoredLogCheck(services, await sealLog(services), anchors);

  // Blanks before the JSON keep a proxy from ending a long wait.
  async function* answer() {
    let spokeAt = Date.now();
    for await (const _ of check.whole()) {
      if (http.outgoing.closed) return;
      if (Date.now() - spokeAt < SIGN_OF_LIFE_MS) continue;
      spokeAt = Date.now();
      yield " ";
    }
    const { events, checkpoints, faults } = check;
    const summary = { ok: faults.count === 0, events, checkpoints, fault_count: faults.count };
    await services.change(async (change) => change.recordAction(person, "audit.verify", { detail: summary }));
    yield JSON.stringify({ ...summary, faults: faults.first } satisfies Verification);
  }
  return streamAnswer(services, http, { "content-type": "application/json" }, answer());
};

function anchorOf(kept: Signed, fingerprint: string) {
  try {
    return keptAnchor(kept, fingerprint);
  } catch (error) {
    throw new Problem("invalid_request", (error as Error).message);
  }
}
