import { Ban, Check, Clock } from "lucide-react";
import type { Outcome, Tier } from "@/lib/policy/decision";
import { Badge, type Tone } from "./badge";

export const tierLooks: Record<Tier, { label: string; tone: Tone; meaning: string }> = {
  low: { label: "Low", tone: "success", meaning: "Runs, and is logged" },
  medium: { label: "Medium", tone: "warning", meaning: "One tap by an approver" },
  high: { label: "High", tone: "severe", meaning: "An approver writes a justification" },
  deny: { label: "Deny", tone: "danger", meaning: "Never runs" },
};

export function TierBadge({ tier, className }: { tier: Tier; className?: string }) {
  const { label, tone, meaning } = tierLooks[tier];
  return (
    <Badge tone={tone} dot title={meaning} className={className}>
      {label}
    </Badge>
  );
}

const outcomeLooks = {
  allow: { label: "Allowed", tone: "success", Icon: Check },
  approval: { label: "Needs approval", tone: "warning", Icon: Clock },
  deny: { label: "Denied", tone: "danger", Icon: Ban },
} as const;

export function OutcomeBadge({ outcome, className }: { outcome: Outcome; className?: string }) {
  const { label, tone, Icon } = outcomeLooks[outcome];
  return (
    <Badge tone={tone} className={className}>
      <Icon />
      {label}
    </Badge>
  );
}
