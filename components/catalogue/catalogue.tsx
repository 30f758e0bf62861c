"use client";

import { Upload, Wrench } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { ConnectLink } from "@/components/connect/connect-link";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import { ImportDialog } from "./import-dialog";
import { OutdatedNotice } from "./outdated-notice";
import { useCatalogue } from "./queries";
import { ReviewQueue } from "./review-queue";
import { ToolPanel } from "./tool-panel";
import { ToolTable } from "./tool-table";

export function Catalogue() {
  const catalogue = useCatalogue();
  const canWrite = useCan("agents.write");
  const [{ tab, tool }, setPage] = useUrlState({ tab: "tools", tool: "" });
  const [importing, setImporting] = useState(false);
  const open = (name: string) => setPage({ tool: name });

  const importButton = canWrite && (
    <Button variant="primary" onClick={() => setImporting(true)}>
      <Upload />
      Import tools
    </Button>
  );
  const empty = (
    <Card>
      <EmptyState icon={Wrench} title="No tools yet" actions={<ConnectLink way="mcp" />}>
        Import an MCP server's tools/list result, or run the MCP gateway, which reports the tools that it sees.
      </EmptyState>
    </Card>
  );

  return (
    <Page>
      <PageHeader
        title="Tools"
        description="What agents could be given. Nothing here is allowed until a published policy grants it."
        actions={
          <>
            <ButtonLink href="/matrix">Grant in the matrix</ButtonLink>
            {importButton}
          </>
        }
      />
      <OutdatedNotice />
      <QueryState query={catalogue} empty={empty}>
        {({ items }) => {
          const waiting = items.filter((item) => item.waiting);
          return (
            <Tabs value={tab} onValueChange={(next) => setPage({ tab: next })}>
              <TabList aria-label="Tools">
                <Tab value="tools">Catalogue</Tab>
                <Tab value="review">
                  Review queue
                  {waiting.length > 0 && <Badge tone="warning">{formatNumber(waiting.length)}</Badge>}
                </Tab>
              </TabList>
              <TabPanel value="tools">
                <ToolTable tools={items} onOpen={open} />
              </TabPanel>
              <TabPanel value="review">
                <ReviewQueue tools={waiting} onOpen={open} />
              </TabPanel>
            </Tabs>
          );
        }}
      </QueryState>
      {tool && <ToolPanel key={tool} name={tool} onClose={() => open("")} />}
      {importing && <ImportDialog onClose={() => setImporting(false)} onQueued={() => setPage({ tab: "review" })} />}
    </Page>
  );
}
