"use client";

import { History } from "lucide-react";
import { studioPath } from "@/components/agents/paths";
import { useDeployments, useVersions } from "@/components/agents/queries";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { rowLink, Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { VisibleText } from "@/components/ui/visible-text";

export function VersionTable({ agent, environment }: { agent: string; environment: string }) {
  const versions = useVersions(agent);
  return (
    <Card>
      <QueryState
        query={versions}
        empty={
          <EmptyState icon={History} title="Nothing is published yet">
            Each publish makes a numbered version that never changes.
          </EmptyState>
        }
      >
        {({ pages }) => (
          <Table label="Versions">
            <TableHead>
              <Th>Version</Th>
              <Th>Message</Th>
              <Th className="max-md:hidden">Published</Th>
              <Th className="max-md:hidden">Digest</Th>
            </TableHead>
            <tbody>
              {pages
                .flatMap(({ items }) => items)
                .map(({ version, message, author, digest, created_at }) => (
                  <Tr key={version}>
                    <Td className="py-2.5">
                      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
                        <Link
                          href={studioPath(agent, { env: environment, version: String(version) })}
                          className={`${rowLink} whitespace-nowrap`}
                        >
                          Version {version}
                        </Link>
                        <LiveBadges agent={agent} version={version} />
                      </div>
                    </Td>
                    <Td className="wrap-anywhere">
                      {message ? <VisibleText text={message} /> : <span className="text-muted">No message</span>}
                    </Td>
                    <Td className="whitespace-nowrap text-muted max-md:hidden">
                      <RelativeTime time={created_at} />
                      <p className="text-xs">{author}</p>
                    </Td>
                    <Td className="font-mono text-muted text-xs max-md:hidden">{digest.slice(0, 12)}</Td>
                  </Tr>
                ))}
            </tbody>
          </Table>
        )}
      </QueryState>
      <LoadMore query={versions} />
    </Card>
  );
}

export function LiveBadges({ agent, version }: { agent: string; version: number }) {
  return useDeployments(agent)
    .filter((deployment) => deployment.version === version)
    .map(({ environment }) => (
      <Badge key={environment} tone="accent">
        Live in {environment}
      </Badge>
    ));
}
