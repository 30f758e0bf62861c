import { sha256 } from "@/lib/ledger/digest";
import type { Lease, LeaseRequest } from "@/lib/policy/limits/allowance";
import type { Account } from "@/lib/policy/limits/allowances";
import { type Meter, metersOf, verdictAt } from "@/lib/policy/limits/meters";
import { requireAgent } from "@/lib/server/access/admit";
import { inTransaction, type Sql } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";

type HolderRequest = Account & LeaseRequest & { holder: string };

/** A block is at most this share of what is left before the next tier, so that blocks shrink toward a limit. */
const BLOCK_SHARE = 1 / 8;
const LONGEST_LEASE_MS = 300_000;
const PLACE_LASTS_MS = 15_000;
const WISH_LASTS_MS = 2_000;

export const takeLease: Handler<"POST /api/v1/leases"> = (services, { key, body }) => {
  requireAgent(key, body.agent);
  return lease(services, key.environment, body);
};

export async function lease(services: Services, environment: string, request: HolderRequest): Promise<Lease> {
  const { agent, rule, subject } = request;
  const document = (await services.policies.in(environment)).agents.get(agent)?.policy.document;
  const meter = document && metersOf(document).find((meter) => meter.rule === rule);
  const places = rule === "limits.concurrency" && document?.limits !== "off" && document?.limits?.concurrency;
  if (!meter && !places) throw new Problem("not_found", `The live policy of ${agent} has no ${rule}.`);

  const account = sha256(JSON.stringify([environment, agent, rule, subject]));
  return inTransaction(services.pool, async (sql) => {
    await sql("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [account]);
    return meter ? leaseBlock(sql, account, meter, request) : leasePlaces(sql, account, Number(places), request);
  });
}

/** A lease counts as used until its holder says what it spent, so a runtime that dies can't take a count with it. */
async function leaseBlock(sql: Sql, account: string, meter: Meter, request: HolderRequest): Promise<Lease> {
  const { holder, spent, keep, need, want } = request;
  const [others] = await sql<{ amount: number }>(
    `WITH settled AS (
       INSERT INTO leases (account, holder, amount, counts_until)
       SELECT $1, 'spent ' || slice, $3, to_timestamp((slice + 61) * $4::float8)
       FROM floor(extract(epoch FROM now())::float8 / $4::float8) AS slice WHERE $3::float8 > 0
       ON CONFLICT (account, holder) DO UPDATE SET amount = leases.amount + excluded.amount)
     SELECT coalesce(sum(amount), 0) AS amount FROM leases WHERE account = $1 AND holder <> $2 AND counts_until > now()`,
    [account, holder, spent, meter.windowMs / 60_000],
  );
  const used = (others?.amount ?? 0) + spent;
  const nextStep = Math.min(...meter.steps.map(({ above }) => above).filter((above) => above >= used + need));
  const block = Math.min(want, Math.floor((nextStep - used) * BLOCK_SHARE));
  const granted = verdictAt(meter, used + need)?.tier === "deny" ? keep : Math.max(keep, need, block);
  const lasts_ms = Math.max(1000, Math.min(meter.windowMs / 6, LONGEST_LEASE_MS));
  await store(sql, account, holder, { amount: granted, want: 0, countsForMs: lasts_ms + meter.windowMs });
  return { used, granted, lasts_ms };
}

/** Places are shared evenly among those who want more than they have, and go first to who has waited longest. */
async function leasePlaces(sql: Sql, account: string, limit: number, request: HolderRequest): Promise<Lease> {
  const { holder, keep, want } = request;
  const rows = await sql<{ holder: string; amount: number; want: number }>(
    "SELECT holder, amount, want FROM leases WHERE account = $1 AND counts_until > now() ORDER BY since",
    [account],
  );
  const others = rows.filter((row) => row.holder !== holder);
  const turn = rows.findIndex((row) => row.holder === holder && row.amount === 0);
  const ahead = keep > 0 ? [] : (turn < 0 ? others : rows.slice(0, turn)).filter((row) => row.amount === 0);
  const used = others.reduce((total, { amount }) => total + amount, 0);
  const share = Math.max(keep > 0 ? 0 : 1, Math.floor(limit / (others.filter((row) => row.want > 0).length + 1)));
  const due = others.some((row) => row.want > row.amount) ? Math.min(want, share) : Math.max(want, keep);
  const granted = Math.max(0, Math.min(due, limit - used - ahead.length));
  const amount = Math.max(keep, granted);
  await store(sql, account, holder, { amount, want, countsForMs: amount > 0 ? PLACE_LASTS_MS : WISH_LASTS_MS });
  return { used, granted, lasts_ms: PLACE_LASTS_MS };
}

function store(sql: Sql, account: string, holder: string, row: { amount: number; want: number; countsForMs: number }) {
  if (row.amount + row.want === 0)
    return sql("DELETE FROM leases WHERE account = $1 AND holder = $2", [account, holder]);
  return sql(
    `INSERT INTO leases (account, holder, amount, want, counts_until) VALUES ($1, $2, $3, $4, now() + $5::float8 * interval '1 ms')
     ON CONFLICT (account, holder) DO UPDATE SET amount = $3, want = $4, counts_until = excluded.counts_until,
       since = CASE WHEN leases.amount = 0 THEN leases.since ELSE now() END`,
    [account, holder, row.amount, row.want, row.countsForMs],
  );
}
