import { replaySummary } from "@/lib/client/replay-summary";
import type { Note, Review } from "@/lib/contracts/reviews";
import { drillSummary } from "@/lib/policy/drills/patterns";
import { printable } from "./output";

/** A review as Markdown that also reads well in a terminal, for a pull request. */
export function reviewText(review: Review, file: string): string {
  const { agent, environment, live_version, tests, replay } = review;
  const changes = (direction: string) =>
    review.changes.filter((change) => change.direction === direction).map(({ text }) => text);
  const note = ({ line, message, remedy }: Note) =>
    [line && `${file}:${line}:`, message, remedy].filter(Boolean).join(" ");
  const lint = [...review.lint, ...review.unused];
  const { before, after } = replay.approvals_per_day;
  const standing =
    live_version === 0 ? "Nothing is live there yet." : `Compared with version ${live_version}, which is live.`;
  const failing = tests.failures.length > 0 ? " A failing test blocks publishing." : "";
  // Counts only: a pull request has more readers than the log, so no recorded argument is printed.
  const flips = replay.flips.map((flip) => `${flip.tool}: ${flip.before} -> ${flip.after} (${flip.count})`);
  const open = review.drills.open.map(
    ({ is_new, title, tools }) => `${is_new ? "Newly through" : "Through"}: ${title} (${tools.join(", ")})`,
  );
  return [
    `## ${agent} in ${environment}\n\n${standing}${review.second_person ? " A second person must publish it." : ""}\n`,
    section("Wider", changes("wider"), "Nothing gets wider."),
    section("Narrower", changes("narrower"), "Nothing gets narrower."),
    section("Other changes", changes("other"), "None."),
    section("Drills", open, "", drillSummary(review.drills)),
    section("Recorded calls", flips, "", `${replaySummary(replay)}\nApprovals a day: ${after} (${before} now).`),
    section(
      "Tests",
      tests.failures.map(note),
      "",
      `${tests.total - tests.failures.length} of ${tests.total} pass.${failing}`,
    ),
    section("Lint", lint.map(note), "No findings."),
  ].join("\n");
}

/** Items hold authors' and agents' text. In an indented block it can be neither markup nor a terminal's command. */
function section(title: string, items: string[], none: string, lead?: string): string {
  const block = items.map((item) => `    ${printable(item)}`).join("\n");
  return `${[`### ${title}`, lead, block || none].filter(Boolean).join("\n\n")}\n`;
}
