import { QueryObserver } from "@tanstack/react-query";
import { expect, onTestFinished, test, vi } from "vitest";
import { createRefresher } from "@/components/api/live-updates";
import { createQueryClient } from "@/components/api/query-client";

function watch(client, options) {
  const observer = new QueryObserver(client, options);
  onTestFinished(observer.subscribe(() => {}));
  return () => observer.getCurrentResult().data;
}

test("a burst of changes costs two reads, and only of the queries that follow the topic", async () => {
  const client = createQueryClient();
  const counter = () => {
    let reads = 0;
    return async () => ++reads;
  };
  const byKey = watch(client, { queryKey: ["approvals"], queryFn: counter(), initialData: 0 });
  const byMeta = watch(client, {
    queryKey: ["events"],
    queryFn: counter(),
    initialData: 0,
    meta: { topics: ["approvals"] },
  });
  const other = watch(client, { queryKey: ["agents"], queryFn: counter(), initialData: 0 });

  const refresh = createRefresher(client, 1);
  await Promise.all(Array.from({ length: 100 }, () => refresh("approvals")));
  expect([byKey(), byMeta(), other()]).toEqual([2, 2, 0]);
});

test("a change during the first load is not missed", async () => {
  const client = createQueryClient();
  const queryFn = vi.fn().mockResolvedValueOnce("before").mockResolvedValue("after");
  const data = watch(client, { queryKey: ["approvals"], queryFn });

  await createRefresher(client, 1)("approvals");
  expect(data()).toBe("after");
});
