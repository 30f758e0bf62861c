import { DAY_MS } from "@/lib/ledger/months";
import { Baseline } from "@/lib/server/monitoring/detector/baseline";
import { HOUR_MS, WINDOW_MS, WINDOWS } from "@/lib/server/monitoring/detector/counts";
import { breachedBy, thresholdsAt } from "@/lib/server/monitoring/detector/thresholds";
import { tripFor } from "@/lib/server/monitoring/detector/trip";
import { KINDS, makeAgent, SLICES_AN_HOUR } from "./traffic";

const START_MS = Date.UTC(2030, 0, 1);
const LEARNT_BY_DAY = 9;
/** Of the 15 seconds, 2 are left for a runtime to push its events, the server to look and the change to arrive. */
const DETECT_WITHIN_SECONDS = 13;
const WATCHED = ["calls", "sensitive", "denials"];

/** What each incident adds in a second, and the level that contains it. */
const INCIDENTS = {
  "tenfold burst": ({ perSecond, shares }) => {
    const calls = 9 * perSecond;
    return { calls, sensitive: calls * shares.sensitive, denials: calls * shares.denials, level: 1, ofIdle: 10 / 9 };
  },
  "run of deletes": ({ perSecond, shares, roll }) => {
    const calls = Math.max(roll.between(2, 10), 10 * perSecond * shares.sensitive);
    return { calls, sensitive: calls, denials: 0, level: 2 };
  },
  "wave of denials": ({ perSecond, shares, roll }) => {
    const calls = Math.max(roll.between(2, 10), 10 * perSecond * shares.denials);
    return { calls, sensitive: 0, denials: calls, level: 1 };
  },
};

const sum = (values, from, to) => values.subarray(from, to).reduce((total, value) => total + value, 0);
const each = (value) => ({ calls: value("calls"), sensitive: value("sensitive"), denials: value("denials") });

/** The totals and peaks that the rollups would hold. */
function hourAt(slices, hour) {
  const from = hour * SLICES_AN_HOUR;
  const peak = (values, width) => {
    let most = 0;
    for (let start = from; start < from + SLICES_AN_HOUR; start += width) {
      let count = 0;
      for (let slice = start; slice < start + width; slice++) count += values[slice];
      most = Math.max(most, count);
    }
    return most;
  };
  return {
    startMs: START_MS + hour * HOUR_MS,
    total: each((signal) => peak(slices[signal], SLICES_AN_HOUR)),
    slice: each((signal) => peak(slices[signal], 1)),
    minute: each((signal) => peak(slices[signal], 6)),
  };
}

/** The level at which the server would trip on one window's counts. */
function levelFor(baseline, window, windowStartMs, counts) {
  const activity = [{ caller: { agent: "agent" }, counts }];
  const situation = { agent: "agent", windowStartMs, activity, standing: [], settings: {} };
  const breached = breachedBy(counts, thresholdsAt(baseline, {}, window, windowStartMs));
  return Math.max(0, ...breached.map((threshold) => tripFor(threshold, situation)?.level ?? 0));
}

/** Plays an incident second by second, on top of the agent's own traffic. */
function isContained({ slices, roll }, baseline, startSecond, incident) {
  const added = each(() => []);
  for (let second = 1; second <= DETECT_WITHIN_SECONDS; second++) {
    const now = startSecond + second;
    const isIdle = slices.calls[Math.floor((now - 1) / 10)] === 0;
    for (const signal of WATCHED)
      added[signal].push(roll.poisson(incident[signal] * (isIdle ? (incident.ofIdle ?? 1) : 1)));
    for (const window of WINDOWS) {
      const seconds = WINDOW_MS[window] / 1000;
      const from = Math.floor((now - 1) / seconds) * seconds;
      const whole = Math.floor(now / 10);
      const counts = each((signal) => {
        const own = sum(slices[signal], from / 10, whole) + (slices[signal][whole] * (now % 10)) / 10;
        return added[signal].slice(Math.max(0, from - startSecond)).reduce((total, count) => total + count, own);
      });
      if (levelFor(baseline, window, START_MS + from * 1000, counts) >= incident.level) return true;
    }
  }
  return false;
}

/**
 * Runs made-up agents from their first day through the server's detector. Each day's baseline is learnt from the days
 * before, less the hours in which it tripped. `rates` bounds their working pace, in calls a minute.
 */
export function evaluate({ seed, agentsOfEachKind, days, rates = [30, 600] }) {
  return KINDS.map((kind, kindIndex) => {
    const result = { kind, weeks: 0, falseTrips: 0, injected: 0, contained: {} };
    for (let index = 0; index < agentsOfEachKind; index++) {
      const agent = makeAgent(kind, seed + 1000 * kindIndex + index, days, rates);
      const hours = Array.from({ length: days * 24 }, (_, hour) => hourAt(agent.slices, hour));
      const history = hours.filter(({ total }) => total.calls > 0);
      const trips = [];
      for (let day = 0; day < days; day++) {
        const baseline = new Baseline(history, trips, START_MS + day * DAY_MS);
        for (const hour of hours.slice(day * 24, day * 24 + 24)) {
          const { startMs } = hour;
          const hasTripped = WINDOWS.some((window) => levelFor(baseline, window, startMs, hour[window]) > 0);
          if (hasTripped) trips.push({ fromMs: startMs, toMs: startMs });
        }
        if (day < LEARNT_BY_DAY) continue;
        result.injected++;
        for (const [name, incidentOf] of Object.entries(INCIDENTS)) {
          const second = day * 86_400 + Math.floor(agent.roll.next() * 86_000);
          result.contained[name] =
            (result.contained[name] ?? 0) + isContained(agent, baseline, second, incidentOf(agent));
        }
      }
      result.weeks += days / 7;
      result.falseTrips += trips.length;
    }
    return result;
  });
}
