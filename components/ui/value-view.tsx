"use client";

import { type ReactNode, useState } from "react";
import { cn } from "./cn";
import { plural } from "./format";
import { VisibleText } from "./visible-text";

const PREVIEW = { characters: 1200, lines: 20, entries: 25 };
// Deeper than this, indenting leaves no room on a phone, so the rest is shown as JSON.
const DEEPEST = 5;

/** Lays out any JSON value for reading. Whatever is held back says so, and how much. */
export function ValueView({ value, className }: { value: unknown; className?: string }) {
  return (
    <div className={cn("min-w-0", className)}>
      <Value value={value} depth={0} />
    </div>
  );
}

function Value({ value, depth }: { value: unknown; depth: number }) {
  if (typeof value === "string") return <Text text={value} />;
  if (typeof value !== "object" || value === null) {
    return <span className="font-medium tabular-nums">{String(value)}</span>;
  }
  if (depth >= DEEPEST) return <LongText text={JSON.stringify(value)} className="font-mono text-xs" />;
  return <Entries value={value} depth={depth} />;
}

function Text({ text }: { text: string }) {
  if (text.includes("\n")) {
    return (
      <LongText text={text} className="block rounded-md border bg-subtle px-2.5 py-2 font-mono text-xs leading-5" />
    );
  }
  // Quotes show blanks at either end, and tell the text "5" from the number 5.
  const ambiguous = text.length <= PREVIEW.characters && /^$|^\s|\s$|^(true|false|null|-?[\d.]+)$/.test(text);
  return (
    <>
      {ambiguous && <span className="text-muted">“</span>}
      <LongText text={text} />
      {ambiguous && <span className="text-muted">”</span>}
    </>
  );
}

/** VisibleText that previews a long text, with a button for the rest. */
export function LongText({ text, className }: { text: string; className?: string }) {
  const [all, setAll] = useState(false);
  const start = text.slice(0, PREVIEW.characters).split("\n", PREVIEW.lines).join("\n");
  const preview = start.replace(/[\r\ud800-\udbff]$/, "");
  if (all || start.length === text.length) return <VisibleText text={text} className={className} />;
  return (
    <>
      <VisibleText text={`${preview}…`} className={className} />
      <ShowAll onClick={() => setAll(true)}>{plural(text.length - preview.length, "more character")}</ShowAll>
    </>
  );
}

function Entries({ value, depth }: { value: object; depth: number }) {
  const [all, setAll] = useState(false);
  const isList = Array.isArray(value);
  const entries = Object.entries(value);
  if (entries.length === 0) return <span className="text-muted italic">{isList ? "Empty list" : "Empty"}</span>;
  const shown = all ? entries : entries.slice(0, PREVIEW.entries);
  return (
    <>
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] items-baseline gap-x-4 gap-y-1.5">
        {shown.map(([key, item]) => {
          const below = !isList && needsFullWidth(item);
          return (
            <div key={key} className="contents">
              <dt className={cn("text-muted tabular-nums", below && "col-span-2")}>
                {isList ? `${Number(key) + 1}.` : <LongText text={key} />}
              </dt>
              <dd className={cn(below && "col-span-2", below && typeof item === "object" && "border-l pl-3")}>
                <Value value={item} depth={depth + 1} />
              </dd>
            </div>
          );
        })}
      </dl>
      {shown.length < entries.length && (
        <ShowAll onClick={() => setAll(true)}>
          {plural(entries.length - shown.length, isList ? "more item" : "more field")}
        </ShowAll>
      )}
    </>
  );
}

function needsFullWidth(value: unknown): boolean {
  if (typeof value === "string") return value.length > 120 || value.includes("\n");
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function ShowAll({ onClick, children }: { onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" onClick={onClick} className="link touch-target mt-1.5 block font-medium font-sans text-xs">
      Show all ({children})
    </button>
  );
}
