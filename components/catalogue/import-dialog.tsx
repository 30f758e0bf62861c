"use client";

import { FileJson } from "lucide-react";
import { useState } from "react";
import { fieldErrors } from "@/components/api/field-errors";
import { Button, buttonStyles } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { formatBytes, formatNumber, plural } from "@/components/ui/format";
import { Input, Textarea } from "@/components/ui/input";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import { CATALOGUE_LIMITS, type Intake } from "@/lib/contracts/catalogue";
import { useImportTools } from "./queries";

function outcomeOf({ new: added, changed, unchanged }: Intake): string {
  return `${plural(added.length, "new tool")}, ${formatNumber(changed.length)} changed, ${formatNumber(unchanged)} unchanged`;
}

export function ImportDialog({ onClose, onQueued }: { onClose: () => void; onQueued: () => void }) {
  const importing = useImportTools();
  const [server, setServer] = useState("");
  const [text, setText] = useState("");
  const [fileError, setFileError] = useState<string>();
  const { fields, rest } = fieldErrors(importing.error, "server");

  async function read(files: FileList | null) {
    const [file, another] = files ?? [];
    if (!file) return;
    if (another) return setFileError("Import one server's list at a time.");
    if (file.size > CATALOGUE_LIMITS.bodyBytes) {
      return setFileError(`${file.name} is larger than ${formatBytes(CATALOGUE_LIMITS.bodyBytes)}.`);
    }
    setFileError(undefined);
    setServer((typed) => typed || file.name.replace(/\.[^.]*$/, ""));
    await file.text().then(setText, () => setFileError(`${file.name} can't be read.`));
  }

  function submit() {
    const body = { server: server.trim() || undefined, text };
    importing.mutate(body, {
      onSuccess(intake) {
        if (intake.new.length + intake.changed.length > 0) onQueued();
        if (intake.notes.length > 0) return;
        toast.success(outcomeOf(intake));
        onClose();
      },
    });
  }

  if (importing.data?.notes.length) {
    const footer = (
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    );
    return (
      <Dialog open onOpenChange={onClose} title="Imported" description={outcomeOf(importing.data)} footer={footer}>
        <Callout tone="warning" title="Not everything was carried over">
          {importing.data.notes.map((note, index) => (
            <VisibleText key={index} text={note} className="mt-1 block" />
          ))}
        </Callout>
      </Dialog>
    );
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="Import tools"
      description="From an MCP server's answer to tools/list. They wait in the review queue."
      className="md:max-w-xl"
      onSubmit={submit}
      footer={<DialogActions submit="Import" pending={importing.isPending} />}
    >
      <fieldset
        aria-label="Drop a file here"
        className="flex min-w-0 flex-col gap-4"
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          if (event.dataTransfer.files.length === 0) return;
          event.preventDefault();
          void read(event.dataTransfer.files);
        }}
      >
        <Field
          label="Server name"
          error={fields.server}
          hint="As the gateway knows it. Its tools are named server/tool."
        >
          <Input value={server} onChange={(event) => setServer(event.target.value)} autoComplete="off" />
        </Field>
        <Field label="Tool list" error={fileError}>
          <Textarea
            required
            rows={9}
            wrap="off"
            spellCheck={false}
            className="font-mono md:text-xs"
            placeholder="Paste or drop the JSON here"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        <label className={cn(buttonStyles(), "relative self-start outline-accent has-focus-visible:outline-2")}>
          <FileJson />
          Choose a file
          <input type="file" className="sr-only" onChange={(event) => read(event.target.files)} />
        </label>
        <ErrorCallout title="Nothing was imported" error={rest} />
      </fieldset>
    </Dialog>
  );
}
