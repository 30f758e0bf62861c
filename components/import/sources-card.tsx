"use client";

import { FileText, Upload, X } from "lucide-react";
import { type DragEvent, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Callout, errorMessage } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { VisibleText } from "@/components/ui/visible-text";
import type { ImportFile } from "@/lib/policy/import";
import { readChosenFile } from "./read-files";

interface SourcesCardProps {
  files: readonly ImportFile[];
  onFiles: (change: (files: readonly ImportFile[]) => readonly ImportFile[]) => void;
  pasted: string;
  onPasted: (text: string) => void;
}

export function SourcesCard({ files, onFiles, pasted, onPasted }: SourcesCardProps) {
  const picker = useRef<HTMLInputElement>(null);
  const [isOver, setIsOver] = useState(false);
  const [faults, setFaults] = useState<string[]>([]);

  async function add(chosen: File[]) {
    setFaults([]);
    for (const file of chosen) {
      try {
        const read = await readChosenFile(file);
        // Every skill is called SKILL.md, so only the same text makes two files one.
        onFiles((known) => [...known, ...read.filter(({ text }) => !known.some((other) => other.text === text))]);
      } catch (error) {
        const cause = error instanceof TypeError ? "It is not UTF-8 text. Save it as UTF-8." : errorMessage(error);
        setFaults((others) => [...others, `${file.name} was not added. ${cause}`]);
      }
    }
  }

  function drag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type === "drop") void add([...event.dataTransfer.files]);
  }

  return (
    <Card onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <CardHeader
        title="Files"
        description="They are read in your browser. Nothing is saved until you create the draft."
      />
      <CardBody className="flex flex-col gap-4">
        <div
          className={cn(
            "flex flex-col items-center gap-3 rounded-lg border border-line-strong border-dashed px-4 py-6 text-center",
            isOver && "border-accent bg-accent-soft",
          )}
        >
          <p className="max-w-md text-muted">
            Drop AGENTS.md, agent definitions, SKILL.md, Claude Code's settings.json, MCP tool lists, a task policy or
            an export here.
          </p>
          <Button onClick={() => picker.current?.click()}>
            <Upload /> Choose files
          </Button>
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              void add([...(target.files ?? [])]);
              target.value = "";
            }}
          />
        </div>
        {faults.map((fault) => (
          <Callout key={fault} tone="danger">
            <VisibleText text={fault} />
          </Callout>
        ))}
        {files.length > 0 && (
          <ul aria-label="Chosen files" className="divide-y rounded-lg border">
            {files.map((file) => (
              <li key={file.text} className="flex items-center gap-2 py-1 pr-1 pl-3">
                <FileText className="size-4 shrink-0 text-muted" />
                <span className="wrap-anywhere min-w-0 flex-1 font-mono text-xs">
                  <VisibleText text={file.name} />
                </span>
                <Button
                  variant="ghost"
                  size="icon"
                  aria-label={`Remove ${file.name}`}
                  onClick={() => onFiles((known) => known.filter((other) => other !== file))}
                >
                  <X />
                </Button>
              </li>
            ))}
          </ul>
        )}
        <Field label="Or paste a file's text">
          <Textarea
            rows={4}
            spellCheck={false}
            className="font-mono"
            value={pasted}
            onChange={({ target }) => onPasted(target.value)}
          />
        </Field>
      </CardBody>
    </Card>
  );
}
