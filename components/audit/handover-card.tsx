"use client";

import { api } from "@/components/api/client";
import { useCan } from "@/components/api/viewer";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { ExportMenu } from "./export-menu";
import { useAuditStatus } from "./queries";

export function HandoverCard() {
  const fingerprint = useAuditStatus().data?.fingerprint;
  if (!useCan("audit.export") || !fingerprint) return null;
  return (
    <Card role="region" aria-label="Hand it to an auditor">
      <CardHeader
        title="Hand it to an auditor"
        description={
          <>
            This exports the whole log. For a part, filter the{" "}
            <Link href="/audit" className="link">
              events
            </Link>{" "}
            and export there.
          </>
        }
        actions={<ExportMenu filter={{}} />}
      />
      <CardBody className="flex flex-col gap-2.5">
        <p className="text-muted">
          They check it offline with{" "}
          <a href={api.url("GET /api/v1/runtime/gatehouse-runtime.tgz")} download className="link">
            the runtime package
          </a>
          , and need no account. Send this command apart from the files, since its fingerprint is what they trust.
        </p>
        <CodeBlock
          code={`npx --yes --package ./gatehouse-runtime.tgz gatehouse verify gatehouse-audit-*.jsonl --fingerprint ${fingerprint}`}
          label="verify command"
        />
      </CardBody>
    </Card>
  );
}
