import type { Place } from "@/components/agents/place";
import { Link } from "@/components/ui/link";
import { drillsPath } from "@/lib/policy/drills/patterns";
import { useChecklist } from "./queries";

export function ChecklistLink(place: Place) {
  const items = useChecklist(place).data?.items;
  const passing = items?.filter(({ status }) => status === "pass");
  return (
    <Link href={drillsPath(place)} className="link touch-target text-xs">
      Go-live checklist{items && `: ${passing?.length} of ${items.length}`}
    </Link>
  );
}
