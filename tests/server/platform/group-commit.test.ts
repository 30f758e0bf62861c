import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { groupCommit } from "@/lib/server/platform/group-commit";

function lanesOf(count) {
  const started = [];
  const lane = (name) => (items) => new Promise((finish, fail) => started.push({ name, items, finish, fail }));
  return { started, commit: groupCommit(...Array.from({ length: count }, (_, name) => lane(name))) };
}
const many = Array.from({ length: 100 }, (_, n) => n);

test("what comes during a commit waits for it, and shares the next", async () => {
  const { started, commit } = lanesOf(2);
  const first = [commit(["a"]), commit(["b"])];
  await nextTurn();
  const second = [commit(["c"]), commit(["d"])];
  await nextTurn();
  expect(started.map(({ items }) => items)).toEqual([["a", "b"]]);
  started[0].finish();
  await Promise.all(first);
  expect(started[1]).toMatchObject({ name: 0, items: ["c", "d"] });
  started[1].finish();
  await Promise.all(second);
});

test("large groups take the free lanes, and a failure fails only its own group", async () => {
  const { started, commit } = lanesOf(2);
  const results = Promise.allSettled([commit(many), commit(many), commit(many)]);
  await nextTurn();
  expect(started.map(({ name }) => name)).toEqual([0, 1]);
  started[1].fail(new Error("lost"));
  await nextTurn();
  expect(started.map(({ name }) => name)).toEqual([0, 1, 1]);
  for (const { finish } of started) finish();
  expect((await results).map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
});
