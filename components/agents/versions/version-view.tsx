"use client";

import { YamlEditor } from "@/components/agents/editor/yaml-editor";
import { studioPath } from "@/components/agents/paths";
import { useVersion } from "@/components/agents/queries";
import { Card, CardBody } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { formatDateTime } from "@/components/ui/format";
import { KeyValue, KeyValueList } from "@/components/ui/key-value";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { VisibleText } from "@/components/ui/visible-text";
import { LiveBadges } from "./version-table";

export function VersionView({ agent, environment, version }: { agent: string; environment: string; version: number }) {
  return (
    <Page>
      <PageHeader
        back={{ href: studioPath(agent, { env: environment, tab: "versions" }), label: "All versions" }}
        title={`${agent}, version ${version}`}
        badges={<LiveBadges agent={agent} version={version} />}
      />
      <QueryState query={useVersion(agent, version)}>
        {({ source, author, message, digest, created_at }) => (
          <>
            <Card>
              <CardBody>
                <KeyValueList>
                  <KeyValue label="Message">{message && <VisibleText text={message} />}</KeyValue>
                  <KeyValue label="Author">{author}</KeyValue>
                  <KeyValue label="Published">{formatDateTime(created_at)}</KeyValue>
                  <KeyValue label="Digest">
                    <Code>{digest}</Code>
                  </KeyValue>
                </KeyValueList>
              </CardBody>
            </Card>
            <Card>
              <YamlEditor label={`Policy of version ${version}`} value={source} />
            </Card>
          </>
        )}
      </QueryState>
    </Page>
  );
}
