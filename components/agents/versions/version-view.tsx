"use client";

import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { downloadPolicy } from "@/components/agents/download-policy";
import { YamlEditor } from "@/components/agents/editor/yaml-editor";
import { studioPath } from "@/components/agents/paths";
import { useAgents, useDeployments, useVersion } from "@/components/agents/queries";
import { Changes, TextChanges } from "@/components/agents/review/changes";
import { ReviewDialog } from "@/components/agents/review/review-dialog";
import { api } from "@/components/api/client";
import { useEnvironments } from "@/components/api/environments";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { formatDateTime } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { KeyValue, KeyValueList } from "@/components/ui/key-value";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { VisibleText } from "@/components/ui/visible-text";
import { LiveBadges } from "./version-table";

type VersionProps = { agent: string; environment: string; version: number };

export function VersionView(props: VersionProps) {
  const { agent, environment, version } = props;
  const query = useVersion(agent, version);
  return (
    <Page>
      <PageHeader
        back={{ href: studioPath(agent, { env: environment, tab: "versions" }), label: "All versions" }}
        title={`Version ${version} of ${agent}`}
        badges={<LiveBadges agent={agent} version={version} />}
        actions={query.data && <VersionActions {...props} source={query.data.source} />}
      />
      <QueryState query={query}>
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
            <VersionChanges agent={agent} version={version} source={source} />
            <Card>
              <CardHeader title="YAML" />
              <YamlEditor label={`Policy of version ${version}`} value={source} className="max-h-[80dvh]" />
            </Card>
          </>
        )}
      </QueryState>
    </Page>
  );
}

function VersionChanges({ agent, version, source }: { agent: string; version: number; source: string }) {
  const [from, setFrom] = useState(version - 1);
  const latest = useAgents().data?.items.find(({ name }) => name === agent)?.latest_version ?? version;
  const others = Array.from({ length: latest + 1 }, (_, index) => latest - index).filter((other) => other !== version);
  const diff = useQuery({
    queryKey: ["agents", "diff", agent, version, from],
    queryFn: () =>
      api("GET /api/v1/agents/{name}/versions/{version}/diff", { params: { name: agent, version }, query: { from } }),
  });
  return (
    <Card>
      <CardHeader
        title="What it changes"
        actions={
          <Select aria-label="Compared with" value={from} onChange={(event) => setFrom(Number(event.target.value))}>
            {others.map((other) => (
              <option key={other} value={other}>
                {other > 0 ? `Compared with version ${other}` : "Compared with nothing"}
              </option>
            ))}
          </Select>
        }
      />
      <QueryState query={diff}>
        {({ changes, from_source }) => (
          <CardBody className="flex flex-col gap-5">
            <Changes changes={changes} />
            <TextChanges before={from_source} after={source} />
          </CardBody>
        )}
      </QueryState>
    </Card>
  );
}

function VersionActions({ agent, environment, version, source }: VersionProps & { source: string }) {
  const router = useRouter();
  const deployments = useDeployments(agent);
  const liveIn = (name: string) => deployments.find((live) => live.environment === name)?.version ?? 0;
  const behind = useEnvironments().filter((name) => liveIn(name) < version);
  const [release, setRelease] = useState<{ environment: string; message: string }>();
  const mayPublish = useCan("agents.write");
  return (
    <>
      <Button onClick={() => downloadPolicy(`${agent}-${version}`, source)}>
        <Download /> Export
      </Button>
      {mayPublish && behind.length > 0 && (
        <Menu trigger={<Button>Promote</Button>}>
          {behind.map((name) => (
            <MenuItem
              key={name}
              onSelect={() => setRelease({ environment: name, message: `Promote version ${version}` })}
            >
              To {name}
            </MenuItem>
          ))}
        </Menu>
      )}
      {mayPublish && liveIn(environment) > version && (
        <Button
          variant="primary"
          onClick={() => setRelease({ environment, message: `Roll back to version ${version}` })}
        >
          Roll back to this version
        </Button>
      )}
      {release && (
        <ReviewDialog
          {...release}
          agent={agent}
          source={source}
          pin={false}
          onClose={() => setRelease(undefined)}
          onPublished={() => router.push(studioPath(agent, { env: release.environment, tab: "versions" }))}
        />
      )}
    </>
  );
}
