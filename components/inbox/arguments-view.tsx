import { lazy, Suspense } from "react";
import { Callout } from "@/components/ui/callout";
import { LongText, ValueView } from "@/components/ui/value-view";
import { VisibleText } from "@/components/ui/visible-text";
import type { Approval } from "@/lib/contracts/approvals";
import { fileChanges } from "./file-changes";
import { Section } from "./section";
import { fieldsOf } from "./wording";

const FileDiff = lazy(() => import("./file-diff"));

const CODE_KINDS = ["command", "argv", "sql", "patch"];
const codeBlock = "block rounded-md border bg-subtle px-2.5 py-2 font-mono text-xs leading-5";

export function ArgumentsView({ approval, currentText }: { approval: Approval; currentText?: string | null }) {
  const { kinds, status, edited_args, args_cut } = approval;
  const { changes, rest } = fileChanges(approval, currentText);
  const isCode = ([name, value]: [string, unknown]) =>
    typeof value === "string" && CODE_KINDS.includes(kinds[name] ?? "");
  const fields = Object.entries(rest);
  const plain = fields.filter((field) => !isCode(field));
  const isOpen = status === "pending" || status === "approved";
  return (
    <>
      <Section
        title={edited_args === undefined ? "Arguments" : "Arguments, as edited"}
        note={isOpen ? undefined : "as the log holds them, masked"}
      >
        {args_cut && <Callout tone="warning">The log keeps only the start of arguments this long.</Callout>}
        {fields.filter(isCode).map(([name, value]) => (
          <div key={name}>
            <VisibleText text={name} className="mb-1 block text-muted" />
            <LongText text={String(value)} className={codeBlock} />
          </div>
        ))}
        {approval.hidden_effects.length > 0 && (
          <Callout tone="warning" title="Part of this command is hidden as a secret. With that part, it:">
            <LongText text={approval.hidden_effects.join("\n")} />
          </Callout>
        )}
        {plain.length > 0 && <ValueView value={Object.fromEntries(plain)} className="max-md:text-base" />}
        {fields.length + changes.length === 0 && <p className="text-muted">None</p>}
        {changes.map((change) => (
          <Suspense key={change.title} fallback={<LongText text={change.after} className={codeBlock} />}>
            <FileDiff {...change} />
          </Suspense>
        ))}
      </Section>
      {edited_args !== undefined && (
        <Section title="What the agent had asked for instead">
          <ValueView value={replacedFields(approval)} />
        </Section>
      )}
    </>
  );
}

function replacedFields({ args, edited_args }: Approval) {
  const edited = fieldsOf(edited_args);
  const replaced = Object.entries(fieldsOf(args)).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(edited[name]),
  );
  return replaced.length > 0 ? Object.fromEntries(replaced) : args;
}
