import { SlidersHorizontal } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { tierLooks } from "@/components/ui/tier-badge";
import { type GrantSummary, tierRange } from "@/lib/policy/grants";

/** Coloured by its loosest tier, which is the one that matters to whoever scans for risk. */
export function GrantBadge({ grant }: { grant: GrantSummary }) {
  const [loosest] = grant.tiers;
  if (!loosest) return <Badge>Not granted</Badge>;
  return (
    <Badge tone={tierLooks[loosest].tone}>
      {tierRange(grant)}
      {grant.conditions && <SlidersHorizontal role="img" aria-hidden={false} aria-label="with conditions" />}
    </Badge>
  );
}
