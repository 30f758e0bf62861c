import { writePolicy } from "@/lib/policy/editing/write";
import { rolledUp } from "@/tests/bench/audit/dashboard";
import { poolOf, seedLog } from "@/tests/bench/audit/store";
import { grantsOf, openScene } from "@/tests/support/sample-scene";

const USUAL = { agents: 200, tools: 500, rows: 5000, keys: 2000, people: 500, events: 200_000 };
export const SCALES = (process.env.BENCH_SCALES ?? "0.02,1,10").split(",").map(Number);
const GRANTS_EACH = 50;

/** `$1` rows of each, for the agents `agent-0` to `agent-($2 - 1)`. Making them through the API would take hours. */
const each = (age) => `FROM generate_series(1, $1) n, concat('agent-', n % $2) AS whose,
  LATERAL (SELECT now() - ${age} * n / $1 AS at) moment`;
const MONTH = "interval '28 days'";

const copyOf = (table, row, changes, age = MONTH) =>
  `INSERT INTO ${table} SELECT copy.* ${each(age)}, (SELECT * FROM ${table} ${row} LIMIT 1) original,
   jsonb_populate_record(original::${table}, jsonb_build_object(${changes})) copy`;

const ROWS = [
  [
    "rows",
    copyOf(
      "approvals",
      "WHERE status = 'rejected'",
      "'id', gen_random_uuid(), 'agent', whose, 'request_id', n, 'created_at', at, 'decided_at', at",
    ),
  ],
  ["rows", copyOf("task_reviews", "", "'id', gen_random_uuid(), 'agent', whose, 'request_id', n, 'opened_at', at")],
  [
    "rows",
    `INSERT INTO alerts (id, environment, agent, kind, about, level, title, text, status, started_at, last_seen_at)
     SELECT gen_random_uuid(), 'production', whose, 'unusual', 'errors', 0, 'Unusually many failed calls', 'There were 90.',
       CASE WHEN n % 10 = 1 THEN 'open' ELSE 'resolved' END, at, at ${each(MONTH)}`,
  ],
  [
    "keys",
    copyOf(
      "keys",
      "WHERE user_id IS NULL",
      "'id', gen_random_uuid(), 'token_hash', n, 'agents', ARRAY[whose], 'created_at', at",
    ),
  ],
  [
    "keys",
    `INSERT INTO runtimes (key_id, id, name, kind, loaded, signed_off, last_seen_at)
     SELECT keys.id, n, 'Worker', 'sdk', jsonb_build_object(whose, 1), n % 2 = 0, at ${each("interval '1 day'")}, keys
     WHERE token_hash = n::text`,
  ],
  ["keys", copyOf("agent_versions", "WHERE agent = 'agent-0'", "'agent', whose, 'version', n + 1, 'created_at', at")],
  [
    "people",
    copyOf(
      "users",
      "",
      "'id', gen_random_uuid(), 'email', n || '@example.com', 'roles', ARRAY['approver'], 'name', whose",
    ),
  ],
];

/** Fills a server to `scale` times the usual size. The scene's own agent is granted every tool of the catalogue. */
export async function fillInstallation(server, scale) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, Math.ceil(count * scale)]));
  const scene = await openScene(server, size.tools);
  for (let agent = 0; agent < size.agents; agent++) {
    const tools = Array.from({ length: GRANTS_EACH }, (_, n) => scene.tools[(agent * 7 + n * 11) % size.tools]);
    await server.publish(
      writePolicy({ agent: `agent-${agent}`, tools: grantsOf(scene.server, tools), breaker: "off" }),
    );
  }
  await server.admin("POST /api/v1/approvals/decisions", { body: { ids: [await scene.ask()], decision: "reject" } });
  for (let waiting = 0; waiting < Math.min(500, size.agents / 2); waiting++) await scene.ask();

  const pool = poolOf(server);
  for (const [count, statement] of ROWS) await pool.query(statement, [size[count], size.agents]);
  await seedLog(pool, Math.ceil(size.events / 5000) * 5000);
  await rolledUp(pool);
  return scene;
}
