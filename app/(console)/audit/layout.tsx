import type { ReactNode } from "react";
import { Requires } from "@/components/api/viewer";
import { LinkTabs } from "@/components/ui/link-tabs";
import { Page, PageHeader } from "@/components/ui/page";

const TABS = [
  { href: "/audit", label: "Events" },
  { href: "/audit/integrity", label: "Integrity" },
  { href: "/audit/retention", label: "Retention" },
];

export default function AuditLayout({ children }: { children: ReactNode }) {
  return (
    <Requires permission="audit.read">
      <Page>
        <PageHeader
          title="Audit log"
          description="What agents and people did, and the proof that nothing is missing."
        />
        <LinkTabs label="Audit log" tabs={TABS} />
        {children}
      </Page>
    </Requires>
  );
}
