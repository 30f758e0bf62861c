import { useMemo } from "react";
import { Callout } from "@/components/ui/callout";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { formatBytes } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { ReviewedArtifact } from "@/lib/contracts/task-reviews";
import { type DiffLine, linesOfDiff } from "./diff-lines";
import { FileLines } from "./file-lines";
import { RollbackState } from "./rollback";

const CHANGES = new Map([
  ["created", "New file"],
  ["replaced", "Changed"],
  ["deleted", "Deleted"],
]);

export function ArtifactCard({ artifact, requestId }: { artifact: ReviewedArtifact; requestId: string }) {
  const { name, change, bytes, uri, content, diff, is_cut, is_masked, event_id, rollback } = artifact;
  const lines = useMemo((): DiffLine[] | undefined => {
    if (diff === undefined) return content?.split(/\r?\n/).map((text) => ({ sign: " ", text }));
    const all = linesOfDiff(diff);
    // A new file reads better as a document than as a wall of additions.
    return change === "created" ? all.flatMap(({ sign, text }) => (sign === "@" ? [] : { sign: " ", text })) : all;
  }, [diff, content, change]);
  const facts = [CHANGES.get(change ?? ""), change !== "deleted" && bytes !== undefined && formatBytes(bytes), uri];
  return (
    <Card className="overflow-hidden">
      <CardHeader
        title={<VisibleText text={name} className="font-mono text-sm" />}
        description={<VisibleText text={facts.filter(Boolean).join(" · ")} />}
      />
      <div className="flex flex-col gap-2 px-4 pt-3 empty:hidden">
        {rollback && <RollbackState rollback={rollback} requestId={requestId} eventId={event_id} />}
        {is_cut && <Callout tone="warning">Only the start is in the log. Read the rest where the agent ran.</Callout>}
        {is_masked && <Callout>Secrets or personal data are masked here. The file itself may hold them.</Callout>}
      </div>
      {lines?.length ? (
        <FileLines lines={lines} />
      ) : (
        <CardNote>
          {lines ? "No line of text changed." : "Its content is not in the log. Read it where the agent ran."}
        </CardNote>
      )}
    </Card>
  );
}
