import { usePermitted } from "@/components/api/viewer";
import { auditPath } from "@/components/shell/paths";
import { Link } from "@/components/ui/link";
import { monitoringPath } from "@/lib/contracts/controls";
import { studioPath } from "./paths";
import type { Place } from "./place";

/** The other pages about this agent. */
export function AgentLinks({ place, except }: { place: Place; except: "Policy" | "Monitoring" }) {
  const { agent, environment } = place;
  const pages = usePermitted([
    { label: "Policy", href: studioPath(agent, { env: environment }), permission: "agents.read" },
    { label: "Monitoring", href: monitoringPath(environment, agent), permission: "monitoring.read" },
    { label: "Events", href: auditPath(place), permission: "audit.read" },
  ] as const);
  return pages
    .filter(({ label }) => label !== except)
    .map(({ label, href }) => (
      <Link key={label} href={href} className="link touch-target text-xs">
        {label}
      </Link>
    ));
}
