import type { ReviewedChange } from "@/lib/contracts/reviews";
import type { PolicyDocument } from "@/lib/policy";
import { diffPolicies, mayWiden } from "@/lib/policy/diff";

/** Whatever may be wider is shown as wider. */
export function changesBetween(before: PolicyDocument | undefined, after: PolicyDocument): ReviewedChange[] {
  return diffPolicies(before, after).map((change) => ({
    direction: mayWiden(change) ? "wider" : change.direction === "narrower" ? "narrower" : "other",
    text: change.text,
  }));
}
