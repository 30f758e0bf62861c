import { maskSecrets } from "@/lib/filters";
import type { FindingKind, Policy } from "@/lib/policy";
import { effectiveRequest, type SealedCall } from "./approval-record";

const VERBS: Partial<Record<FindingKind, string>> = { command: "Runs", write: "Writes", host: "Contacts" };

/**
 * What a command line does, when part of it is masked: `--password=abc;reboot` looks like one secret, and the approver
 * must not sign blind. A command is named by its program alone, since its other words may be the secret.
 */
export function hiddenEffects(policy: Policy | undefined, call: SealedCall): string[] {
  const { tool, args, context } = effectiveRequest(call);
  if (!policy || maskSecrets(args).masked.length === 0) return [];
  const { findings } = policy.inspect({ tool, args, context });
  if (!findings.some(({ kind }) => kind === "command")) return [];
  return findings.flatMap(({ kind, subject }) => {
    const named = kind === "command" ? subject.replace(/\s.*/s, "") : subject;
    return VERBS[kind] ? `${VERBS[kind]} ${maskSecrets(named).value}` : [];
  });
}
