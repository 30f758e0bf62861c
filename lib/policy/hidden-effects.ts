import type { Masked } from "@/lib/filters/mask";
import type { Policy } from "./compile";
import type { Call } from "./decision";
import type { FindingKind } from "./inquiry";
import { own } from "./json";
import { tablesOf } from "./tools/built-in";

const VERBS: Partial<Record<FindingKind, string>> = { command: "Runs", write: "Writes", host: "Contacts" };

function takesCommand({ document }: Policy, tool: string): boolean {
  return tablesOf(tool, own(document.tools, tool)).includes("commands");
}

/**
 * What a command line does, when part of it is masked: `--password=abc;reboot` looks like one secret, and must hide
 * from neither an approver nor the log. A command is named by its program alone, since its other words may be the secret.
 */
export function hiddenEffects(
  policy: Policy | undefined,
  call: Call,
  mask: <T>(value: T) => Masked<T>,
): string[] | undefined {
  if (!policy || !takesCommand(policy, call.tool) || mask(call.args).masked.length === 0) return undefined;
  return policy.inspect(call).findings.flatMap(({ kind, subject }) => {
    const named = kind === "command" ? subject.replace(/\s.*/s, "") : subject;
    return VERBS[kind] ? `${VERBS[kind]} ${mask(named).value}` : [];
  });
}
