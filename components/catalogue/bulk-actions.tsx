"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { plural } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { toast } from "@/components/ui/toast";
import type { Triage } from "@/lib/contracts/catalogue";
import { TRIAGE_WORDS } from "./labels";
import { useDescribeTools, useRemoveTools } from "./queries";

export function BulkActions({ names, onClear }: { names: string[]; onClear: () => void }) {
  const describe = useDescribeTools();
  const remove = useRemoveTools();
  const [asking, setAsking] = useState<"group" | "removal">();
  const count = plural(names.length, "tool");
  const set = (labels: { triage?: Triage; sensitive?: boolean }) =>
    describe.mutateAsync({ names, ...labels }).then(() => toast.success(`${count} updated`), toast.failure);

  return (
    <section
      aria-label="Selected tools"
      className="sticky bottom-[calc(var(--bottom-bar)+0.75rem)] z-10 flex flex-wrap items-center gap-2 rounded-lg border bg-raised px-3 py-2 shadow-overlay"
    >
      <span className="mr-auto font-medium">{count} selected</span>
      <Menu trigger={<Button pending={describe.isPending}>Change…</Button>}>
        {Object.entries(TRIAGE_WORDS).map(([triage, words]) => (
          <MenuItem key={triage} onSelect={() => set({ triage: triage as Triage })}>
            Mark as {words.toLowerCase()}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem onSelect={() => set({ sensitive: true })}>Mark as sensitive</MenuItem>
        <MenuItem onSelect={() => set({ sensitive: false })}>Mark as not sensitive</MenuItem>
        <MenuItem onSelect={() => setAsking("group")}>Move to a group</MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setAsking("removal")}>
          Remove from the catalogue
        </MenuItem>
      </Menu>
      <Button variant="ghost" onClick={onClear}>
        Clear
      </Button>
      <ConfirmDialog
        open={asking === "group"}
        onOpenChange={() => setAsking(undefined)}
        title={`Move ${count} to a group`}
        confirmLabel="Move"
        onConfirm={(values) => describe.mutateAsync({ names, group: textOf(values, "group").trim() || null })}
      >
        <Field label="Group">
          <Input name="group" maxLength={100} autoComplete="off" />
        </Field>
      </ConfirmDialog>
      <ConfirmDialog
        open={asking === "removal"}
        onOpenChange={() => setAsking(undefined)}
        title={`Remove ${count} from the catalogue?`}
        description="Policies keep their own copies and grants. To take a tool from an agent, use the matrix."
        confirmLabel="Remove"
        danger
        onConfirm={() => remove.mutateAsync(names)}
      />
    </section>
  );
}
