import { EventSearch } from "@/components/audit/event-search";

export const metadata = { title: "Audit log" };

export default function AuditPage() {
  return <EventSearch />;
}
