import { describe, expect, test } from "vitest";
import { DAY_MS } from "@/lib/ledger/months";
import { Baseline } from "@/lib/server/monitoring/detector/baseline";
import { HOUR_MS } from "@/lib/server/monitoring/detector/counts";
import { tripFor } from "@/lib/server/monitoring/detector/trip";
import { evaluate } from "./evaluation";

const MONDAY = Date.UTC(2030, 0, 7);
const at = (day, hour) => MONDAY + day * DAY_MS + hour * HOUR_MS;

function learn(peakAt, incidents = []) {
  const history = Array.from({ length: 28 * 24 }, (_, index) => {
    const calls = peakAt(Math.floor(index / 24), index % 24);
    return { startMs: at(0, index), total: { calls: calls * 30 }, minute: { calls } };
  });
  const baseline = new Baseline(history, incidents, at(28, 2));
  return (day, hour) => baseline.peak("calls", "minute", at(28 + day, hour));
}

const office = (day, hour) => (day % 7 < 5 && hour >= 9 && hour < 17 ? 100 : 2);

describe("a baseline", () => {
  test("knows the day, the weekend, and a weekly job", () => {
    const peak = learn((day, hour) => (day % 7 === 2 && hour === 3 ? 900 : office(day, hour)));
    expect([peak(0, 12), peak(0, 3), peak(5, 12), peak(2, 3)]).toEqual([100, 2, 2, 900]);
  });

  test("learns neither from one odd day nor from incidents that came every day", () => {
    expect(learn((day, hour) => (day === 21 ? 5000 : office(day, hour)))(0, 12)).toBe(100);
    const incidents = [{ fromMs: at(14, 0), toMs: at(27, 23) }];
    expect(learn((day, hour) => (day >= 14 ? 5000 : office(day, hour)), incidents)(0, 12)).toBe(100);
  });
});

describe("a trip", () => {
  const agent = "shop";
  const did = (calls, caller) => ({ caller: { agent, ...caller }, counts: { calls } });
  const trip = (activity, standing = []) =>
    tripFor(
      { signal: "calls", limit: 50, level: 1 },
      { agent, windowStartMs: 60_000, activity, standing, settings: {} },
    );
  const held = (scope, level, changedAtMs = 0) => ({
    scope: { agent, ...scope },
    level,
    changedAtMs,
    isAutomatic: true,
  });
  const many = (count, calls, caller) => Array.from({ length: count }, (_, index) => did(calls, caller(String(index))));

  test.each([
    [
      "one laptop of a shared user",
      [did(90, { user: "ci", runtime: "x" }), ...many(40, 1, (runtime) => ({ user: "ci", runtime }))],
      { runtime: "x" },
    ],
    [
      "one user of a shared server",
      [did(90, { user: "x", runtime: "s" }), ...many(40, 1, (user) => ({ user, runtime: "s" }))],
      { user: "x" },
    ],
    [
      "one tenant",
      [...many(9, 10, (user) => ({ user, tenant: "x", runtime: "s" })), did(5, { tenant: "y", runtime: "s" })],
      { tenant: "x" },
    ],
    ["the agent, when all take part", many(40, 3, (user) => ({ user, runtime: user })), {}],
  ])("contains %s", (_, activity, scope) => {
    expect(trip(activity).scope).toEqual({ agent, ...scope });
  });

  test("climbs one level at a time, on evidence from after the last level had its chance", () => {
    const activity = [did(90, { user: "x" }), did(20, { user: "y" })];
    const next = (level, changedAtMs) => trip(activity, [held({ user: "x" }, level, changedAtMs)])?.level;
    expect([next(1, 40_000), next(1, 30_000), next(2, 0), next(3, 0)]).toEqual([undefined, 2, 3, undefined]);
    expect([next(0, 61_000), next(0, 59_000)]).toEqual([undefined, 1]);
  });

  test("goes on to one offender, though the whole agent is at level 1", () => {
    const next = trip([did(90, { user: "x" }), did(20, { user: "y" })], [held({}, 1)]);
    expect(next).toMatchObject({ scope: { agent, user: "x" }, level: 2 });
  });

  test("widens to the agent when the offender keeps changing its name", () => {
    const standing = ["a", "b", "c", "d", "e"].map((runtime) => held({ runtime }, 1));
    expect(trip([did(90, { runtime: "f" })], standing).scope).toEqual({ agent });
  });
});

test("the detector contains incidents and leaves ordinary traffic alone", () => {
  const results = evaluate({ seed: 50_000, agentsOfEachKind: 3, days: 21 });
  const total = (count) => results.reduce((sum, result) => sum + count(result), 0);
  const contained = total((result) => Object.values(result.contained).reduce((a, b) => a + b));
  expect(contained / (3 * total(({ injected }) => injected))).toBeGreaterThanOrEqual(0.95);
  expect(total(({ falseTrips }) => falseTrips)).toBe(0);
});
