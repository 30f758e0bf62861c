"use client";

import { useMemo } from "react";
import { Choice } from "@/components/policy-forms/controls/lists";
import { withKey } from "@/components/policy-forms/controls/values";
import { VisibleText } from "@/components/ui/visible-text";
import { type JsonObject, own } from "@/lib/policy/json";
import { KINDS } from "@/lib/policy/schema/tools";
import { argumentAt, argumentsOf, mayBe } from "./arguments";

const KIND_WORDS: Record<string, string> = {
  undefined: "Plain text",
  read: "A file it reads",
  write: "A file it writes",
  command: "A command",
  url: "A URL",
  sql: "An SQL statement",
};

type KindsEditorProps = { input: JsonObject | undefined; kinds: JsonObject; onChange: (kinds: JsonObject) => void };

/** Lists a tool's arguments, and asks of each text argument what it names. */
export function KindsEditor({ input, kinds, onChange }: KindsEditorProps) {
  const declared = useMemo(() => argumentsOf(input), [input]);
  const stray = Object.keys(kinds).filter((path) => !declared.some((argument) => argument.path === path));
  const all = [...declared, ...stray.map((path) => argumentAt(input, path))];
  if (all.length === 0) return <p className="text-muted">It takes no arguments.</p>;
  return (
    <ul className="divide-y rounded-lg border">
      {all.map((argument) => {
        const { path, types, inList, mayBeAbsent, description } = argument;
        const facts = [types.join(" or "), inList && "in a list", !mayBeAbsent && "required"].filter(Boolean);
        const kind = own(kinds, path);
        return (
          <li key={path} className="flex items-center gap-3 px-3 py-2">
            <div className="min-w-0 flex-1">
              <VisibleText text={path} className="mr-2 font-mono" />
              <span className="text-muted text-xs">{facts.join(", ")}</span>
              {description && <VisibleText text={description} className="block text-muted text-xs" />}
            </div>
            {(kind !== undefined || (mayBe(argument, "string") && !argument.choices)) && (
              <Choice
                label={`What ${path} names`}
                className="w-36 shrink-0"
                choices={[undefined, ...KINDS]}
                value={kind}
                wording={(choice) => own(KIND_WORDS, String(choice)) ?? String(choice)}
                onChange={(next) => onChange(withKey(kinds, path, next))}
              />
            )}
          </li>
        );
      })}
    </ul>
  );
}
