"use client";

import type { RefObject } from "react";
import { ProblemList } from "@/components/agents/editor/problem-list";
import { type EditorHandle, YamlEditor } from "@/components/agents/editor/yaml-editor";
import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import type { AgentDraft } from "./use-draft";

export function DraftEditor({ draft, editor }: { draft: AgentDraft; editor: RefObject<EditorHandle | null> }) {
  const { source, problems, readOnly, session } = draft;
  return (
    <Card className="flex flex-col overflow-hidden md:sticky md:top-4 md:h-[calc(100dvh-13rem)] md:min-h-96">
      <CardHeader
        title="YAML"
        actions={problems.length > 0 && <Badge tone="danger">{plural(problems.length, "problem")}</Badge>}
      />
      <YamlEditor
        ref={editor}
        label="Policy"
        value={source}
        onChange={readOnly ? undefined : session.setSource}
        problems={problems}
        className="min-h-0 flex-1 max-md:max-h-[60dvh]"
      />
      <ProblemList
        problems={problems}
        onLine={(line) => editor.current?.goToLine(line)}
        className="max-h-40 shrink-0 overflow-y-auto border-t px-4 py-3"
      />
    </Card>
  );
}
