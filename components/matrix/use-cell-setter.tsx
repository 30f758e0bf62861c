"use client";

import { useState } from "react";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { plural } from "@/components/ui/format";
import { tierLooks } from "@/components/ui/tier-badge";
import { toast } from "@/components/ui/toast";
import type { Setting } from "./grid";
import type { Layout } from "./layout";
import { type CellEdit, useEditCells } from "./queries";
import { type Selection, selectedIn } from "./selection";

type Question = { edit: CellEdit; title: string; description: string };

/** One plain cell changes at once. Several, or one that would lose its conditions, are asked about first. */
export function useCellSetter(environment: string, layout: Layout, onDone: () => void) {
  const editing = useEditCells(environment);
  const [question, setQuestion] = useState<Question>();

  function set(setting: Setting, selection: Selection) {
    const chosen = selectedIn(layout, selection);
    const tools = chosen.tools.filter(({ grantable }) => grantable);
    const agents = chosen.agents.filter(({ readable }) => readable);
    const skipped = [
      tools.length < chosen.tools.length && `${plural(chosen.tools.length - tools.length, "tool")} not yet reviewed`,
      agents.length < chosen.agents.length &&
        `${plural(chosen.agents.length - agents.length, "draft")} with a syntax error`,
    ].filter(Boolean);
    const leftOut = skipped.length > 0 ? `Left out: ${skipped.join(" and ")}.` : "";
    const count = tools.length * agents.length;
    if (count === 0) return void (leftOut && toast.info(leftOut));

    const edit = { tools: tools.map(({ name }) => name), agents: agents.map(({ name }) => name), set: setting };
    const hasConditions = tools.some((tool) => agents.some((agent) => layout.cellAt(tool, agent).conditions));
    if (count === 1 && !leftOut && !hasConditions) {
      return void editing.mutateAsync(edit).catch(toast.failure);
    }
    const what = `${plural(tools.length, "tool")} for ${plural(agents.length, "agent")}`;
    const fate =
      setting === "none" ? "Their conditions go too." : "Conditions stay, and every rule that grants gets this tier.";
    setQuestion({
      edit,
      title: setting === "none" ? `Remove ${what}?` : `Set ${what} to ${tierLooks[setting].label}?`,
      description: ["Only drafts change.", hasConditions && fate, leftOut].filter(Boolean).join(" "),
    });
  }

  const dialog = question && (
    <ConfirmDialog
      open
      onOpenChange={() => setQuestion(undefined)}
      title={question.title}
      description={question.description}
      confirmLabel="Change the drafts"
      onConfirm={() => editing.mutateAsync(question.edit).then(onDone)}
    />
  );
  return { set, dialog };
}
