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

const CARDS_THAT_FILL_A_PAGE = 20;
const MOST_READ_UNASKED = 1000;

/** A flood can fill a whole page of the list, and must not keep other agents' requests out of sight. */
export const mayHideOthers = (read: Approval[] = []) =>
  read.length < MOST_READ_UNASKED && groupFloods(read).length < CARDS_THAT_FILL_A_PAGE;
