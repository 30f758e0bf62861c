import { TextDiff } from "@/components/agents/review/text-diff";
import { argumentsOf } from "@/components/policy-forms/grants/arguments";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolDefinition } from "@/lib/contracts/catalogue";
import { canonicalJson } from "@/lib/ledger/canonical";

const textOf = ({ description = "", input, output, read_only }: ToolDefinition) =>
  `${description}\n\n${JSON.stringify(JSON.parse(canonicalJson({ input, output, read_only })), null, 2)}\n`;

function changesBetween(before: ToolDefinition, after: ToolDefinition): string[] {
  const [old = [], now = []] = [before, after].map(({ input }) => argumentsOf(input).map(({ path }) => path));
  const differs = (key: keyof ToolDefinition) => canonicalJson(before[key]) !== canonicalJson(after[key]);
  const parameters = [
    ...now.filter((path) => !old.includes(path)).map((path) => `New parameter: ${path}`),
    ...old.filter((path) => !now.includes(path)).map((path) => `Parameter removed: ${path}`),
  ];
  return [
    differs("description") && "The description changed. The model reads it, so look for instructions hidden in it.",
    ...parameters,
    parameters.length === 0 && differs("input") && "The schema of its parameters changed.",
    differs("output") && "The schema of its result changed.",
    differs("read_only") &&
      (after.read_only ? "It now claims to be read-only." : "It no longer claims to be read-only."),
  ].filter((change) => change !== false);
}

export function DefinitionDiff({ before, after }: { before: ToolDefinition; after: ToolDefinition }) {
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <ul className="list-disc pl-5">
        {changesBetween(before, after).map((change) => (
          <li key={change}>
            <VisibleText text={change} />
          </li>
        ))}
      </ul>
      <TextDiff before={textOf(before)} after={textOf(after)} />
    </div>
  );
}
