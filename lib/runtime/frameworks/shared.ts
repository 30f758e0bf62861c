import type { Permit } from "@/lib/runtime/pipeline/types";

/** What the model must be told when an approver changed its call, or it would report what it asked for as done. */
export function editNotice({ edited, args }: Permit): string | undefined {
  return edited ? `An approver changed the arguments. The call ran with ${JSON.stringify(args)}.` : undefined;
}

export function unguardable(name: string): TypeError {
  return new TypeError(`Gatehouse can't guard the tool ${name}, which does not run in this process. Leave it out.`);
}

/** Frameworks pass arguments and results around as JSON text. */
export function jsonOrText(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
