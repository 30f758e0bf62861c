import type { ToolSummary, Triage } from "@/lib/contracts/catalogue";

export const TRIAGE_WORDS: Record<Triage, string> = {
  required: "Required",
  optional: "Optional",
  not_needed: "Not needed",
};

export function senderOf({ waiting }: ToolSummary): string {
  if (!waiting) return "";
  return waiting.reported ? `Reported by the runtime key ${waiting.by}` : `Imported by ${waiting.by}`;
}

export function toolPath(name: string): string {
  return `/tools?${new URLSearchParams({ tool: name })}`;
}
