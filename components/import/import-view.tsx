"use client";

import { useDeferredValue, useMemo, useState } from "react";
import { Callout, errorMessage } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import { Page, PageHeader } from "@/components/ui/page";
import { VisibleText } from "@/components/ui/visible-text";
import { formatNote, ImportError, type Imported, type ImportFile, importFiles } from "@/lib/policy/import";
import { DraftCard } from "./draft-card";
import { SourcesCard } from "./sources-card";

function attempt(
  files: readonly ImportFile[],
  pasted: string,
  server: string,
): Imported | { fault: string } | undefined {
  const all = pasted.trim() === "" ? files : [...files, { name: "pasted", text: pasted }];
  if (all.length === 0) return undefined;
  try {
    return importFiles(all, { server: server.trim() || undefined });
  } catch (error) {
    return { fault: error instanceof ImportError ? formatNote(error) : errorMessage(error) };
  }
}

export function ImportView() {
  const [files, setFiles] = useState<readonly ImportFile[]>([]);
  const [pasted, setPasted] = useState("");
  const [server, setServer] = useState("");
  const [settledText, settledServer] = [useDeferredValue(pasted), useDeferredValue(server)];
  const result = useMemo(() => attempt(files, settledText, settledServer), [files, settledText, settledServer]);
  const hasToolList = [pasted, ...files.map(({ text }) => text)].some((text) => text.includes('"inputSchema"'));

  return (
    <Page>
      <PageHeader
        title="Import"
        description="Make a draft from the files that your agent already has. It never grants more than they did."
        back={{ href: "/agents", label: "Agents" }}
      />
      <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-4">
          <SourcesCard files={files} onFiles={setFiles} pasted={pasted} onPasted={setPasted} />
          {hasToolList && (
            <Card>
              <CardBody>
                <Field
                  label="MCP server"
                  hint="Its tools are named server/tool. The file's name serves if this is empty."
                >
                  <Input value={server} onChange={({ target }) => setServer(target.value)} autoCapitalize="none" />
                </Field>
              </CardBody>
            </Card>
          )}
          {result && "notes" in result && <NotesCard notes={result.notes} />}
        </div>
        {result === undefined && (
          <p className="rounded-lg border border-dashed px-4 py-16 text-center text-muted max-md:hidden">
            The policy appears here, for you to check before it becomes a draft.
          </p>
        )}
        {result && "fault" in result && (
          <Callout tone="danger" title="This can't be imported">
            <VisibleText text={result.fault} />
          </Callout>
        )}
        {result && "source" in result && <DraftCard imported={result} />}
      </div>
    </Page>
  );
}

function NotesCard({ notes }: Pick<Imported, "notes">) {
  if (notes.length === 0) return <Callout tone="success">Everything was carried over.</Callout>;
  return (
    <Card>
      <CardHeader title="Not carried over as it stood" description={`${plural(notes.length, "thing")} to check.`} />
      <ul aria-label="Not carried over" className="divide-y">
        {notes.map((note) => (
          <li key={formatNote(note)} className="wrap-anywhere px-4 py-2.5">
            <VisibleText text={note.message} />
            <p className="mt-0.5 text-muted text-xs">
              <VisibleText text={note.line ? `${note.file}, line ${note.line}` : note.file} />
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
