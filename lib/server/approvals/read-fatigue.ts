import type { RuleFatigue } from "@/lib/contracts/approval-fatigue";
import type { ApprovalAnswer } from "@/lib/contracts/approvals";
import { DAY_MS } from "@/lib/ledger/months";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { type Answered, groupsOf, percentile, signsOfRubberStamping, tally } from "./fatigue";
import { lowerTier, ruleText } from "./lower-tier";

const MOST_READ = 20_000;
const ENOUGH_TO_SUGGEST = 20;

export const readFatigue: Handler<"GET /api/v1/approvals/fatigue"> = async (services, { query }) => {
  const { db } = services;
  const since = { gt: new Date(Date.now() - query.days * DAY_MS) };
  const unanswered = await db.approval.count({ where: { status: "expired", decision: null, createdAt: since } });
  const rows = await db.approval.findMany({
    where: { decidedAt: since },
    orderBy: { decidedAt: "desc" },
    take: MOST_READ,
    select: {
      agent: true,
      environment: true,
      tool: true,
      rule: true,
      tier: true,
      version: true,
      createdAt: true,
      answers: true,
    },
  });
  const requests = rows.map(({ answers, createdAt, version, ...rule }) => {
    const all = (answers as ApprovalAnswer[]).map((answer) => ({
      ...answer,
      ms: Date.parse(answer.at) - createdAt.getTime(),
    }));
    return { rule, version, all, final: { ...(all.at(-1) as Answered), edited: all.some((answer) => answer.edited) } };
  });

  const rules: RuleFatigue[] = [];
  for (const group of groupsOf(requests, ({ rule }) => JSON.stringify(rule))) {
    const rule = { ...group[0].rule, tier: group[0].rule.tier as RuleFatigue["tier"] };
    const counts = tally(group.map(({ final }) => final));
    const isAlwaysApproved = counts.approved >= ENOUGH_TO_SUGGEST && counts.rejected + counts.edited === 0;
    const versions = group.map(({ version }) => version);
    rules.push({ ...rule, ...counts, suggestion: isAlwaysApproved ? await suggest(services, rule, versions) : null });
  }
  const finals = requests.map(({ final }) => final);
  return {
    ...tally(finals),
    p90_ms: percentile(finals, 0.9),
    unanswered,
    rules,
    approvers: groupsOf(
      requests.flatMap(({ all }) => all),
      ({ by }) => by,
    ).map((answers) => ({
      email: answers[0].by,
      ...tally(answers),
      signs: signsOfRubberStamping(answers),
    })),
  };
};

type Rule = Pick<RuleFatigue, "agent" | "environment" | "tool" | "rule" | "tier">;

/** A name such as `rules[1]` can come to mean another rule, so only answers to the rule as it reads now count. */
async function suggest({ db, policies }: Services, rule: Rule, versions: number[]): Promise<RuleFatigue["suggestion"]> {
  const live = (await policies.in(rule.environment)).agents.get(rule.agent);
  const lowered = live && lowerTier(live.policy.document, rule);
  if (!lowered) return null;
  const earlier = await db.agentVersion.findMany({
    where: { agent: rule.agent, version: { in: [...new Set(versions)] } },
    select: { version: true, document: true },
  });
  const text = ruleText(live.policy.document, rule);
  const alike = earlier
    .filter(({ document }) => ruleText(JSON.parse(document), rule) === text)
    .map(({ version }) => version);
  const count = versions.filter((version) => alike.includes(version)).length;
  return count >= ENOUGH_TO_SUGGEST ? { ...lowered, version: live.version } : null;
}
