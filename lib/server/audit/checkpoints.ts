import { type Checkpoint, checkpointDigest, type Stretch } from "@/lib/ledger/checkpoint";
import { monthOf } from "@/lib/ledger/months";
import { openSigned, type Signed } from "@/lib/ledger/signature";
import type { Change } from "@/lib/server/platform/change";
import { lock, type Transaction } from "@/lib/server/platform/database";
import type { Stream } from "@/lib/server/platform/generated/client";
import type { Services } from "@/lib/server/services";

const STREAMS_IN_ONE = 1000;

export type Retention = Pick<Checkpoint, "retention_days" | "expired_before">;

export interface LastCheckpoint extends Retention {
  number: number;
  sealedAt: Date;
  /** Absent when the row is not even shaped like one. */
  signed?: Signed;
}

export function readSigned(text: string): Signed | undefined {
  try {
    const signed = JSON.parse(text);
    return typeof signed.payload === "string" ? signed : undefined;
  } catch {
    return undefined;
  }
}

/** A checkpoint that is not genuine says to keep everything. Verification reports it. */
export async function lastCheckpoint(db: Transaction, fingerprint: string): Promise<LastCheckpoint | undefined> {
  const row = await db.checkpoint.findFirst({ orderBy: { number: "desc" } });
  if (!row) return undefined;
  const last = { ...row, signed: readSigned(row.signed), retention_days: null, expired_before: null };
  try {
    const { number, retention_days, expired_before } = openSigned<Checkpoint>(
      "checkpoint",
      last.signed as Signed,
      fingerprint,
    );
    return number === row.number ? { ...last, retention_days, expired_before } : last;
  } catch {
    return last;
  }
}

/** Signs every head that has moved, and gives the checkpoint that then covers the whole log. */
export async function sealLog(services: Services): Promise<LastCheckpoint> {
  for (let after = ""; ; ) {
    const { checkpoint, streams } = await services.change((change) => seal(services, change, { after }));
    if (streams.length < STREAMS_IN_ONE) return checkpoint;
    after = streams.at(-1)?.id ?? "";
  }
}

/** The retention setting lives in the checkpoints, so changing it makes one. */
export async function sealRetention(services: Services, change: Change, retention: Partial<Retention>): Promise<void> {
  await seal(services, change, { after: "", retention });
}

async function seal({ signer }: Services, { tx }: Change, options: { after: string; retention?: Partial<Retention> }) {
  await lock(tx, "checkpoints");
  const last = await lastCheckpoint(tx, signer.fingerprint);
  const streams = await tx.stream.findMany({
    where: { position: { gt: tx.stream.fields.sealedPosition }, id: { gt: options.after } },
    orderBy: { id: "asc" },
    take: STREAMS_IN_ONE,
  });
  if (last && streams.length === 0 && !options.retention) return { checkpoint: last, streams };

  const stretches: Stretch[] = [];
  for (const stream of streams) stretches.push(...(await stretchesOf(tx, stream)));
  const { retention_days = null, expired_before = null } = { ...last, ...options.retention };
  const sealedAt = new Date();
  const number = (last?.number ?? 0) + 1;
  const previous = last?.signed ? checkpointDigest(last.signed) : null;
  const payload: Checkpoint = {
    number,
    time: sealedAt.toISOString(),
    previous,
    retention_days,
    expired_before,
    stretches,
  };
  const signed = await signer.sign("checkpoint", payload);
  await tx.checkpoint.create({ data: { number, sealedAt, signed: JSON.stringify(signed) }, select: { number: true } });
  // The server's own heads go last: waiting for a runtime's batch must not hold up decisions.
  for (const isOwn of [false, true]) {
    const heads = streams.filter(({ environment }) => (environment === null) === isOwn);
    await tx.$executeRaw`
      UPDATE streams SET sealed_position = seen.position, sealed_hash = seen.hash, sealed_received_at = seen.at::timestamptz
      FROM unnest(${heads.map(({ id }) => id)}::text[], ${heads.map(({ position }) => position)}::bigint[],
                  ${heads.map(({ hash }) => hash)}::text[], ${heads.map(({ receivedAt }) => receivedAt.toISOString())}::text[])
        AS seen (id, position, hash, at)
      WHERE streams.id = seen.id`;
  }
  return { checkpoint: { number, sealedAt, signed, retention_days, expired_before }, streams };
}

/** A stretch never crosses a month's end, so retention removes it whole or not at all. */
async function stretchesOf(tx: Transaction, stream: Stream): Promise<Stretch[]> {
  const month = monthOf(stream.receivedAt);
  const earlierEnds =
    month === monthOf(stream.sealedReceivedAt)
      ? []
      : await tx.$queryRaw<{ month: string; position: bigint; hash: string }[]>`
          SELECT DISTINCT ON (1) to_char(received_at AT TIME ZONE 'UTC', 'YYYY-MM') AS month, position, hash FROM events
          WHERE stream = ${stream.id} AND position > ${stream.sealedPosition} AND received_at < ${`${month}-01T00:00Z`}::text::timestamptz
          ORDER BY 1, position DESC`;
  const ends = [...earlierEnds, { month, position: stream.position, hash: stream.hash }];
  return ends.map(({ month, position, hash }, index) => {
    const before = ends[index - 1] ?? { position: stream.sealedPosition, hash: stream.sealedHash };
    const first = Number(before.position) + 1;
    return { stream: stream.id, month, first, last: Number(position), previous: before.hash, hash };
  });
}
