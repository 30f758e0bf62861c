import type { ApprovalAnswer } from "@/lib/contracts/approvals";

/** `ms` is how long after the request it came. */
export type Answered = ApprovalAnswer & { ms: number };

/** The largest first. */
export function groupsOf<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

export function percentile(answers: Answered[], share: number): number | null {
  return answers.map(({ ms }) => ms).sort((a, b) => a - b)[Math.ceil(answers.length * share) - 1] ?? null;
}

export function tally(answers: Answered[]) {
  const approvals = answers.filter(({ decision }) => decision === "approve");
  return {
    approved: approvals.length,
    rejected: answers.length - approvals.length,
    edited: approvals.filter(({ edited }) => edited).length,
    median_ms: percentile(answers, 0.5),
  };
}

const ENOUGH_APPROVALS = 10;
const LONG_STREAK = 50;
const HASTY_MS = 3000;
const SAME_WORDS = 5;

/** Of one person's answers. Each sign invites a look; none is proof. */
export function signsOfRubberStamping(answers: Answered[]): string[] {
  const inOrder = answers.toSorted((a, b) => a.at.localeCompare(b.at));
  const approvals = inOrder.filter(({ decision }) => decision === "approve");
  const signs: string[] = [];
  const ofMost = (count: number, what: string) => {
    if (approvals.length >= ENOUGH_APPROVALS && count * 2 > approvals.length) {
      signs.push(`${count} of ${approvals.length} approvals ${what}.`);
    }
  };

  const sincePrevious = (answer: Answered, index: number) =>
    Date.parse(answer.at) - Date.parse(approvals[index - 1]?.at ?? "");
  const hasty = approvals.filter(
    (answer, index) => !answer.in_bulk && (answer.ms < HASTY_MS || sincePrevious(answer, index) < HASTY_MS),
  );
  ofMost(hasty.length, `came within ${HASTY_MS / 1000} s of the request or of the approval before`);
  ofMost(approvals.filter(({ in_bulk }) => in_bulk).length, "were made in bulk");

  const streak = inOrder.length - 1 - inOrder.findLastIndex(({ decision, edited }) => decision === "reject" || edited);
  if (streak >= LONG_STREAK) signs.push(`The last ${streak} answers were all approvals, with no edit.`);

  const written = approvals.filter(({ justification, in_bulk }) => justification && !in_bulk);
  const [commonest = []] = groupsOf(written, ({ justification = "" }) => justification.toLowerCase());
  if (commonest.length >= SAME_WORDS) signs.push(`One justification was used ${commonest.length} times.`);
  return signs;
}
