import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtInTools } from "@/lib/runtime/guards";
import { gatehouse as cli } from "@/tests/cli/support";
import { arrange, until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const api = useApi();
const POLICY = {
  tools: { write_file: { tier: "low" } },
  write: { low: ["*.md"] },
  overwrite: ["*.md"],
  review: "required",
};

/** A finished task that replaced old.md twice and made new.md. */
async function afterWrites() {
  const world = await arrange(api, POLICY);
  const workspace = realpathSync(temporaryFolder());
  const [old, fresh] = [join(workspace, "old.md"), join(workspace, "new.md")];
  writeFileSync(old, "original");
  const { gatehouse, task } = await world.start({ context: { workspace } });
  const { write_file } = builtInTools(task);
  for (const [path, content] of [
    [old, "second"],
    [old, "third"],
    [fresh, "new"],
  ])
    await write_file.call({ path, content });
  await task.finish();
  await gatehouse.flush();
  const query = { request_id: task.requestId };
  const { id } = await until(async () => (await api.admin("GET /api/v1/reviews", { query })).items[0]);
  const env = { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: world.key, GATEHOUSE_STATE: world.state };
  return {
    world,
    gatehouse,
    task,
    old,
    fresh,
    rollback: (...words) => cli(["rollback", ...words], { env }),
    read: () => api.admin("GET /api/v1/reviews/{id}", { params: { id } }),
    reject: () =>
      api.admin("POST /api/v1/reviews/{id}/decision", { params: { id }, body: { decision: "reject", note: "No" } }),
  };
}

test("runtimes that are still running undo a rejected task's writes, once", async () => {
  const { world, task, old, fresh, read, reject } = await afterWrites();
  await world.open();
  await reject();
  const confirmed = async () => (await world.events(task.requestId)).filter(({ status }) => status === "rollback_done");
  await until(async () => (await confirmed()).length >= 3);
  expect([readFileSync(old, "utf8"), existsSync(fresh), (await read()).rollback]).toEqual(["original", false, "done"]);
  expect(await confirmed()).toHaveLength(3);
});

test("it stays asked until a runtime on that state folder connects, even with a new key", async () => {
  const { world, gatehouse, old, read, reject } = await afterWrites();
  await gatehouse.close();
  await reject();
  const elsewhere = await world.open({ state: temporaryFolder() });
  const other = elsewhere.task({ agent: world.agent, context: { workspace: realpathSync(temporaryFolder()) } });
  const polls = () => world.relay.seen.filter(({ path }) => path.startsWith("/api/v1/rollbacks?seen")).length;
  const before = polls();
  await builtInTools(other).write_file.call({ path: "a.md", content: "a" });
  await until(() => polls() > before);
  expect([readFileSync(old, "utf8"), (await read()).rollback]).toEqual(["third", "asked"]);

  await world.open({ key: (await api.runtimeKey([world.agent])).key });
  await until(async () => (await read()).rollback === "done");
  expect(readFileSync(old, "utf8")).toBe("original");
});

test("gatehouse rollback does what was asked, and refuses to lose a later edit", async () => {
  const { gatehouse, old, fresh, read, reject, rollback } = await afterWrites();
  await gatehouse.close();
  writeFileSync(fresh, "edited by a person");
  await reject();
  await rollback("--list");
  expect(readFileSync(old, "utf8")).toBe("third");

  const ran = await rollback();
  expect(ran).toMatchObject({ status: 1, stdout: expect.stringContaining(`Rolled back ${old}.`) });
  expect([readFileSync(old, "utf8"), readFileSync(fresh, "utf8")]).toEqual(["original", "edited by a person"]);
  expect(await read()).toMatchObject({
    rollback: "refused",
    artifacts: [
      { rollback: { status: "done" } },
      {},
      { rollback: { reason: expect.stringContaining("has changed since") } },
    ],
  });
});

test("what was undone on the machine, unasked, shows as done and is not asked for", async () => {
  const { world, task, read, reject, rollback } = await afterWrites();
  await rollback("--request", task.requestId);
  expect((await read()).artifacts.map(({ rollback }) => rollback.status)).toEqual(["done", "done", "done"]);
  await reject();
  expect((await world.client("GET /api/v1/rollbacks", { query: {} })).items).toEqual([]);
});

test("a runtime that has written nothing asks for no rollbacks", async () => {
  const world = await arrange(api, POLICY);
  await (await world.open()).close();
  expect(world.relay.seen.filter(({ path }) => path.includes("rollbacks"))).toEqual([]);
});
