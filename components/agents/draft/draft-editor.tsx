"use client";

import { type RefObject, useMemo } from "react";
import { ProblemList } from "@/components/agents/editor/problem-list";
import { type EditorHandle, YamlEditor } from "@/components/agents/editor/yaml-editor";
import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import type { AgentDraft } from "./use-draft";

export function DraftEditor({ draft, editor }: { draft: AgentDraft; editor: RefObject<EditorHandle | null> }) {
  const { source, problems, failures, lint, readOnly } = draft;
  const errors = useMemo(() => [...problems, ...failures], [problems, failures]);
  const goToLine = (line: number) => editor.current?.goToLine(line);
  return (
    <Card className="flex flex-col overflow-hidden has-[.cm-focused]:border-accent xl:sticky xl:top-4 md:h-[calc(100dvh-13rem)] md:min-h-96">
      <CardHeader
        title="YAML"
        actions={
          <>
            {errors.length > 0 && <Badge tone="danger">{plural(errors.length, "problem")}</Badge>}
            {lint.length > 0 && <Badge tone="warning">{plural(lint.length, "warning")}</Badge>}
          </>
        }
      />
      <YamlEditor
        ref={editor}
        label="Policy"
        value={source}
        onChange={readOnly ? undefined : draft.type}
        problems={errors}
        warnings={lint}
        className="min-h-0 md:flex-1 max-md:max-h-[60dvh]"
      />
      <div className="flex max-h-40 shrink-0 flex-col gap-2 overflow-y-auto border-t px-4 py-3 empty:hidden">
        <ProblemList problems={errors} onLine={goToLine} />
        <ProblemList label="Warnings" warning problems={lint} onLine={goToLine} />
      </div>
    </Card>
  );
}
