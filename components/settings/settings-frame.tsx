"use client";

import type { ReactNode } from "react";
import { usePermitted } from "@/components/api/viewer";
import { SETTINGS_TABS } from "@/components/shell/navigation";
import { LinkTabs } from "@/components/ui/link-tabs";
import { Page, PageHeader } from "@/components/ui/page";

export function SettingsFrame({ children }: { children: ReactNode }) {
  return (
    <Page>
      <PageHeader title="Settings" />
      <LinkTabs label="Settings" tabs={usePermitted(SETTINGS_TABS)} className="-mt-2" />
      {children}
    </Page>
  );
}
