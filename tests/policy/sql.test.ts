import { expect, test } from "vitest";
import { compilePolicy } from "@/lib/policy";
import { diffPolicies } from "@/lib/policy/diff";
import { mayWrite } from "@/lib/policy/sql/judge";

const tables = {
  orders: { read: "low", write: "medium" },
  customers: { read: "low", write: "high", columns: ["id", "name"] },
  "billing.invoices": { read: "medium" },
  notes: { write: "low" },
  "rate_of()": { read: "low" },
  "close_month()": { write: "high" },
};
const policy = compilePolicy({ agent: "analyst", tools: { sql_query: { tier: "low" } }, tables });
const decide = (sql) => policy.decide({ tool: "sql_query", args: { sql } });

const CASES = {
  low: [
    "SELECT 1",
    'select * from ORDERS; table public."orders";',
    "SELECT status, count(*) AS n, sum(total) FILTER (WHERE total > $1) FROM orders GROUP BY 1 ORDER BY n DESC LIMIT 5",
    "SELECT date_trunc('month', placed), extract(year FROM placed), trim(note), rank() OVER (ORDER BY total) FROM orders",
    "SELECT c.name, o.* FROM customers c JOIN orders o ON o.customer = c.id WHERE c.name ILIKE 'a%'",
    "SELECT upper(name) AS shout, count(*) FROM customers GROUP BY name ORDER BY shout",
    "SELECT * FROM (SELECT id FROM customers) ids UNION SELECT id FROM orders",
    "WITH secrets AS (SELECT 1) SELECT * FROM secrets",
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT * FROM n",
    "SELECT day::date, rate_of('EUR') FROM generate_series(now() - interval '7 days', now(), '1 day') day",
    "SELECT 'DROP TABLE orders' -- DELETE FROM orders",
    "EXPLAIN SELECT * FROM orders",
    "SELECT (tags)[1], (jsonb_each(extra)).key, (note).upper, ('EUR').rate_of FROM orders",
    "SELECT e.key, e.value, t.tag, n FROM jsonb_each('{}') e, unnest('{a}'::text[]) t(tag), generate_series(1, 2) n",
    "INSERT INTO notes VALUES (DEFAULT, 'seen')",
  ],
  medium: [
    "SELECT * FROM billing.invoices",
    "UPDATE orders SET status = 'sent' WHERE id = 1",
    "SELECT 1; DELETE FROM orders",
    "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone",
    "WITH orders AS (SELECT 1) DELETE FROM orders",
    "EXPLAIN ANALYZE DELETE FROM orders",
    "SELECT * FROM (SELECT * FROM orders) o FOR UPDATE",
  ],
  high: [
    "UPDATE customers SET name = 'A' WHERE id = 1 RETURNING id",
    "INSERT INTO customers (id, name) VALUES (1, 'A') ON CONFLICT (id) DO UPDATE SET name = excluded.name",
    "SELECT close_month()",
  ],
  deny: [
    "",
    "-- nothing",
    "SELEC 1",
    "SELECT 1\0; DROP TABLE orders",
    "SELECT * FROM secrets",
    'SELECT * FROM "Orders"',
    "SELECT * FROM other.orders",
    "SELECT * FROM invoices",
    'SELECT * FROM "billing.invoices"',
    'SELECT * FROM "rate_of()"',
    "SELECT (SELECT token FROM secrets) FROM orders",
    "SELECT 1 FROM orders ORDER BY (SELECT 1 FROM secrets)",
    "SELECT 1 UNION SELECT 1 FROM secrets",
    "WITH secrets AS (SELECT * FROM secrets) SELECT * FROM secrets",
    "SELECT * FROM (WITH secrets AS (SELECT 1) SELECT 1) s, secrets",
    "DELETE FROM billing.invoices",
    "SELECT * FROM notes",
    "INSERT INTO notes VALUES (1) RETURNING *",
    "DELETE FROM notes WHERE body LIKE 'a%'",
    "INSERT INTO notes SELECT * FROM secrets",
    "SELECT * INTO copied FROM orders",
    "DROP TABLE orders",
    "TRUNCATE orders",
    "COPY orders TO PROGRAM 'true'",
    "COMMIT; SELECT 1",
    "SET ROLE postgres",
    "DO $$ BEGIN END $$",
    "MERGE INTO orders USING orders o ON true WHEN MATCHED THEN DELETE",
    "SELECT pg_read_file('/etc/hostname')",
    "SELECT * FROM query_to_xml('SELECT * FROM secrets', true, true, '')",
    "SELECT other.lower('A')",
    "SELECT ('/etc/hostname'::text).pg_read_file",
    "SELECT (note).lower.ts_stat FROM orders",
    "SELECT f.pg_read_file FROM lower('/etc/hostname') f",
    "SELECT pg_read_file.pg_read_file FROM jsonb_array_elements_text('[]') pg_read_file",
    "SELECT coalesce.pg_read_file FROM coalesce('/etc/hostname')",
    "SELECT lower.pg_read_file FROM lower('/etc/hostname')",
    "SELECT (SELECT f.pg_read_file FROM orders) FROM lower('/etc/hostname') f",
    "SELECT email FROM customers",
    "SELECT * FROM customers",
    "TABLE customers",
    "SELECT c.* FROM customers c",
    "SELECT to_json(c) FROM customers c",
    "SELECT (c).email FROM customers c",
    "SELECT id FROM customers id",
    "SELECT public.customers.email FROM customers",
    "SELECT name FROM customers WHERE email LIKE 'a%'",
    "SELECT name FROM customers ORDER BY email",
    "SELECT name AS email FROM customers ORDER BY lower(email)",
    "SELECT count(*) AS email FROM customers GROUP BY email",
    "SELECT name FROM customers c (a, b, name)",
    "SELECT (SELECT email FROM orders) FROM customers",
    "SELECT x.email FROM customers c, LATERAL (SELECT c.email) x",
    "SELECT name FROM customers NATURAL JOIN (SELECT 'a' AS email) guess",
    "SELECT name FROM customers JOIN (SELECT 'a' AS email) guess USING (email)",
    "SELECT j.email FROM (customers CROSS JOIN orders) j",
    "UPDATE customers SET email = 'a'",
    "UPDATE customers SET name = email",
    "DELETE FROM customers RETURNING *",
    "DELETE FROM customers RETURNING old.email",
    "DELETE FROM customers RETURNING WITH (OLD AS o) o.email",
    "INSERT INTO customers VALUES (1, 'A', 'a')",
    "INSERT INTO customers (id) VALUES (1) ON CONFLICT (email) DO NOTHING",
    `SELECT ${"(SELECT ".repeat(2000)}1${")".repeat(2000)}`,
    `SELECT 1${" + 1".repeat(40_000)}`,
    `SELECT 1 FROM ${Array(500).fill("orders").join(", ")}`,
    `SELECT '${"a".repeat(200_000)}'`,
  ],
};

for (const [tier, statements] of Object.entries(CASES)) {
  test.each(statements.map((sql) => [sql.slice(0, 100), sql]))(`${tier}: %s`, (_, sql) => {
    const { tier: given, reason } = decide(sql);
    expect(given, reason).toBe(tier);
    expect(reason).not.toMatch(/could not be judged/);
  });
}

test("a denial names the table or the columns, and its rule is a place in the policy", () => {
  expect(decide("SELECT * FROM secrets").reason).toBe(
    'Reading the table "secrets" is denied: nothing in the policy grants it.',
  );
  const { reason, rule } = decide("SELECT email FROM customers");
  expect(reason).toBe('The column "email" of customers is denied. Name only these columns: id, name.');
  expect(policy.pathOfRule(rule)).toEqual(["tables", "customers", "columns"]);
});

test("a policy with no tables denies all SQL", () => {
  const closed = compilePolicy({ agent: "a", tools: { sql_query: { tier: "low" } } });
  expect(closed.decide({ tool: "sql_query", args: { sql: "SELECT 1" } }).tier).toBe("deny");
});

test("only what may change something counts as a write", () => {
  const statements = [
    "SELECT rate_of('EUR') FROM orders",
    "SELECT close_month()",
    "WITH d AS (DELETE FROM orders) SELECT 1",
  ];
  expect(statements.map((sql) => mayWrite(tables, sql))).toEqual([false, true, true]);
});

test("a change to tables is told in words, with its direction", () => {
  const changed = {
    ...tables,
    orders: { read: "low" },
    customers: { ...tables.customers, columns: ["id", "name", "email"] },
    notes: { read: "medium", write: "low" },
  };
  expect(
    diffPolicies(policy.document, { ...policy.document, tables: changed }).map(
      ({ direction, text }) => `${direction}: ${text}`,
    ),
  ).toEqual([
    "narrower: Writing the table orders is denied.",
    "wider: Of customers, only id, name, email may be used.",
    "wider: Reading the table notes needs approval.",
  ]);
});

test("the parser answers rightly after a statement that overflowed its stack, and after a syntax error", () => {
  expect(decide(`SELECT 1${" + 1".repeat(49_000)}`).reason).toMatch(/nested too deeply|stack depth/);
  expect(decide("SELECT 'é' FROM").reason).toContain("syntax error");
  expect([decide("SELECT 'é' FROM orders").tier, decide("TABLE secrets").tier]).toEqual(["low", "deny"]);
});
