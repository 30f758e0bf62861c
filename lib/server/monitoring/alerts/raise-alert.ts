import { monitoringPath } from "@/lib/contracts/controls";
import { HOUR_MS } from "@/lib/server/monitoring/detector/counts";
import type { Threshold } from "@/lib/server/monitoring/detector/thresholds";
import { describeBreach, SIGNAL_WORDS } from "@/lib/server/monitoring/detector/words";
import { baselineOf } from "@/lib/server/monitoring/rollups/baselines";
import type { WindowCounts } from "@/lib/server/monitoring/rollups/busy-windows";
import type { Subject, Use } from "@/lib/server/monitoring/rollups/roll-up";
import { breakerOf } from "@/lib/server/monitoring/watch/breaker-of";
import { notify } from "@/lib/server/notifications/notify";
import type { Services } from "@/lib/server/services";

interface Finding extends Subject {
  kind: "unusual" | "first_use";
  about: string;
  title: string;
  text: string;
  startedAt: Date;
}

const MAX_TEXT = 1000;

export function alertOnUnusual(services: Services, counts: WindowCounts, threshold: Threshold): Promise<void> {
  const { environment, agent, window, start: startedAt } = counts;
  const about = threshold.signal;
  const title = `Unusually many ${SIGNAL_WORDS[about]} for ${agent}`;
  const text = describeBreach(threshold, window, counts[about]);
  return raise(services, { environment, agent, kind: "unusual", about, title, text, startedAt });
}

/** While an agent is learning, everything is a first. */
export async function alertOnFirstUses(services: Services, uses: Use[]): Promise<void> {
  const learning = new Map<string, boolean>();
  for (const use of uses) {
    const { environment, agent, kind: about, name, at: startedAt } = use;
    const key = `${environment} ${agent}`;
    if (!learning.has(key)) learning.set(key, (await baselineOf(services, use)).isLearning);
    if (learning.get(key) || !(await breakerOf(services, use))) continue;
    // Generated history counts calls, but names no tool or host.
    const older = { environment, agent, at: { lt: new Date(startedAt.getTime() - 24 * HOUR_MS) } };
    if (!(await services.db.firstUse.findFirst({ where: older }))) continue;
    const title = `${agent} used a ${about} for the first time`;
    await raise(services, { environment, agent, kind: "first_use", about, title, text: `New: ${name}.`, startedAt });
  }
}

/** More of the same within an hour joins the alert that there is, so that operators are told once. */
async function raise(services: Services, finding: Finding): Promise<void> {
  const { environment, agent, kind, about, title, text } = finding;
  const lastSeenAt = new Date();
  const same = await services.db.alert.findFirst({
    where: { environment, agent, kind, about, lastSeenAt: { gt: new Date(Date.now() - HOUR_MS) } },
    orderBy: { lastSeenAt: "desc" },
  });
  if (same && (kind === "unusual" || same.status !== "resolved")) {
    const listed = kind === "first_use" && same.text.length < MAX_TEXT ? `${same.text} ${text}` : undefined;
    await services.db.alert.update({ where: { id: same.id }, data: { lastSeenAt, text: listed } });
    return;
  }
  await services.change(async (change) => {
    await change.tx.alert.create({ data: { ...finding, level: 0, status: "open", lastSeenAt } });
    await notify(change, {
      kind: "alert.raised",
      title,
      text: `${text} In ${environment}.`,
      path: monitoringPath(environment, agent),
      audience: { permission: "breaker.restore" },
      key: `alert ${environment} ${agent} ${about}`,
    });
    change.announce("monitoring");
  });
}
