"use client";

import { Gauge, TriangleAlert } from "lucide-react";
import { useCan } from "@/components/api/viewer";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { formatDuration, formatNumber, formatPercent } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { Segmented } from "@/components/ui/segmented";
import { StatTile } from "@/components/ui/stat-tile";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { TierBadge } from "@/components/ui/tier-badge";
import { useFirstFew } from "@/components/ui/use-first-few";
import { useSearchedList } from "@/components/ui/use-searched-list";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { Fatigue, RuleFatigue } from "@/lib/contracts/approval-fatigue";
import { useFatigue } from "./queries";
import { Suggestion } from "./suggestion";

const PERIODS = ["7", "30", "90"].map((value) => ({ value, label: `${value} days` }));

type Tally = Pick<Fatigue, "approved" | "rejected" | "edited" | "median_ms">;

const answered = ({ approved, rejected }: Tally) => approved + rejected;
const rate = (tally: Tally) => (answered(tally) ? formatPercent(tally.approved / answered(tally)) : "None");
const time = (ms: number | null) => (ms === null ? "None" : formatDuration(ms));
const keyOf = ({ environment, agent, tool, rule, tier }: RuleFatigue) =>
  [environment, agent, tool, rule, tier].join(" ");

export function FatigueView() {
  const [{ days }, set] = useUrlState({ days: "30" });
  return (
    <Page>
      <PageHeader
        title="Approval fatigue"
        description="People who are asked too often approve everything. This shows where their attention goes."
        back={useCan("approvals.read") ? { href: "/inbox", label: "Inbox" } : undefined}
        actions={<Segmented label="Period" value={days} onChange={(days) => set({ days })} options={PERIODS} />}
      />
      <QueryState
        query={useFatigue(days)}
        isEmpty={(fatigue) => answered(fatigue) + fatigue.unanswered === 0}
        empty={
          <Card>
            <EmptyState icon={Gauge} title="No request was answered in this period" />
          </Card>
        }
      >
        {(fatigue) => (
          <>
            <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
              <StatTile
                label="Answered"
                value={answered(fatigue)}
                hint={`${formatNumber(fatigue.rejected)} rejected, ${formatNumber(fatigue.edited)} edited`}
              />
              <StatTile label="Approval rate" value={rate(fatigue)} />
              <StatTile
                label="Median time to decide"
                value={time(fatigue.median_ms)}
                hint={`9 in 10 within ${time(fatigue.p90_ms)}`}
              />
              <StatTile label="Expired unanswered" value={fatigue.unanswered} />
            </div>
            <Suggestions rules={fatigue.rules} />
            <Rules rules={fatigue.rules} />
            <Approvers approvers={fatigue.approvers} />
          </>
        )}
      </QueryState>
    </Page>
  );
}

function TallyHead({ first }: { first: string }) {
  return (
    <TableHead>
      <Th>{first}</Th>
      <Th numeric className="md:w-28">
        Answered
      </Th>
      <Th numeric className="md:w-28">
        Approved
      </Th>
      <Th numeric className="w-28 max-md:hidden">
        Edited
      </Th>
      <Th numeric className="w-32 max-md:hidden">
        Median time
      </Th>
    </TableHead>
  );
}

function TallyCells({ tally }: { tally: Tally }) {
  return (
    <>
      <Td numeric>{answered(tally)}</Td>
      <Td numeric>{rate(tally)}</Td>
      <Td numeric className="max-md:hidden">
        {tally.edited}
      </Td>
      <Td numeric className="max-md:hidden">
        {time(tally.median_ms)}
      </Td>
    </>
  );
}

function Suggestions({ rules }: Pick<Fatigue, "rules">) {
  const [shown, more] = useFirstFew(
    rules.filter(({ suggestion }) => suggestion),
    3,
    20,
  );
  return (
    <>
      {shown.map((rule) => (
        <Suggestion key={keyOf(rule)} rule={rule} />
      ))}
      {more}
    </>
  );
}

function Rules({ rules }: Pick<Fatigue, "rules">) {
  const { shown, search, rest } = useSearchedList(rules, { of: "rules", textsOf: (rule) => [keyOf(rule)], first: 10 });
  return (
    <Card>
      <CardHeader title="By rule" description="Those that ask most come first." />
      {search}
      <Table label="Answers by rule">
        <TallyHead first="Rule" />
        <tbody>
          {shown.map((rule) => (
            <Tr key={keyOf(rule)}>
              <Td className="py-2">
                <VisibleText text={rule.tool} className="mr-2 font-medium" />
                <TierBadge tier={rule.tier} />
                <VisibleText
                  text={[rule.agent, rule.environment, rule.rule].filter(Boolean).join(" · ")}
                  className="block text-muted text-xs"
                />
              </Td>
              <TallyCells tally={rule} />
            </Tr>
          ))}
        </tbody>
      </Table>
      {rules.length > 0 && rest}
    </Card>
  );
}

function Approvers({ approvers }: Pick<Fatigue, "approvers">) {
  const [shown, more] = useFirstFew(
    approvers.toSorted((a, b) => b.signs.length - a.signs.length),
    20,
    100,
  );
  return (
    <Card>
      <CardHeader title="By approver" description="A sign of rubber-stamping invites a look. It proves nothing." />
      <Table label="Answers by approver">
        <TallyHead first="Approver" />
        <tbody>
          {shown.map((approver) => (
            <Tr key={approver.email}>
              <Td className="wrap-anywhere py-2">
                <span className="font-medium">{approver.email}</span>
                {approver.signs.map((sign) => (
                  <p key={sign} className="mt-0.5 flex gap-1.5 text-medium text-xs">
                    <TriangleAlert className="mt-0.5 size-3 shrink-0" />
                    {sign}
                  </p>
                ))}
              </Td>
              <TallyCells tally={approver} />
            </Tr>
          ))}
        </tbody>
      </Table>
      {more}
    </Card>
  );
}
