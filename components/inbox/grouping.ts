import type { Approval } from "@/lib/contracts/approvals";

export type Group = [Approval, ...Approval[]];

const FLOOD = 5;

/** Keeps the order, but gathers a flood of like requests from one agent where its first one stands. */
export function groupFloods(approvals: Approval[]): Group[] {
  const keyOf = ({ environment, agent, tool, tier }: Approval) => JSON.stringify([environment, agent, tool, tier]);
  const alike = new Map<string, Group>();
  for (const approval of approvals) {
    if (!alike.get(keyOf(approval))?.push(approval)) alike.set(keyOf(approval), [approval]);
  }
  return approvals.flatMap((approval): Group[] => {
    const group = alike.get(keyOf(approval)) ?? [approval];
    if (group.length < FLOOD) return [[approval]];
    return group[0] === approval ? [group] : [];
  });
}
