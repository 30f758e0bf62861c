import { decisionAt } from "@/lib/policy/decision";
import type { Inquiry } from "@/lib/policy/inquiry";
import { quote } from "@/lib/policy/refusal";
import { parseUrl } from "./address";

export function judgeUrl(inquiry: Inquiry, text: string): void {
  const address = parseUrl(text);
  for (const layer of inquiry.layers) {
    const entry = layer.hosts?.lookUp(address);
    if (!inquiry.wants(entry)) continue;
    const subject = address.isDefaultPort ? address.host : `${address.host}:${address.port}`;
    if (address.isLocal && entry.pattern === undefined) {
      const reason = `Contacting ${quote(subject)} is denied: a local or private address needs a grant that spells it out.`;
      inquiry.add("host", subject, decisionAt("deny", reason, entry.rule));
    } else inquiry.addEntry("host", subject, entry, layer);
  }
}
