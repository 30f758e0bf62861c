"use client";

import { Plus, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Details } from "@/components/ui/details";
import { formatNumber } from "@/components/ui/format";
import { Input, Select } from "@/components/ui/input";
import { Suggestions } from "@/components/ui/suggestions";
import { VisibleText } from "@/components/ui/visible-text";
import { textFor } from "./values";

type AdderProps = {
  label?: string;
  placeholder: string;
  suggestions?: readonly string[];
  onAdd: (texts: string[]) => void;
  /** Shows a button with these words. With none, leaving the box adds what is in it. */
  action?: string;
  pending?: boolean;
};

/** Enter adds what is typed, and each line of what is pasted. */
export function Adder({ label, placeholder, suggestions, onAdd, action, pending }: AdderProps) {
  const [text, setText] = useState("");
  const listId = useId();
  const box = useRef<HTMLInputElement>(null);
  function add(from = text) {
    const texts = from.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
    setText("");
    if (texts.length > 0) onAdd(texts);
  }
  return (
    <div data-edits className="flex gap-2">
      {" "}
      <Input
        ref={box}
        aria-label={label}
        placeholder={placeholder}
        value={text}
        list={suggestions && listId}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        onChange={(event) => setText(event.target.value)}
        onBlur={() => action || add()}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
          event.preventDefault();
          add();
        }}
        onPaste={(event) => {
          const pasted = event.clipboardData.getData("text");
          if (!pasted.trim().includes("\n")) return;
          event.preventDefault();
          add(`${text}\n${pasted}`);
        }}
      />
      {suggestions && <Suggestions id={listId} values={suggestions} />}
      {action && (
        <Button pending={pending} onClick={() => (text.trim() ? add() : box.current?.focus())}>
          <Plus />
          {action}
        </Button>
      )}
    </div>
  );
}

type ListProps = { items: unknown[]; onChange: (items: unknown[]) => void };
type ChipListProps = ListProps & { label?: string; example?: string; parse?: (text: string) => unknown };

const CHIPS_AT_FIRST = 20;

export function ChipList({ label, example, items, onChange, parse = String }: ChipListProps) {
  // A list that starts short stays whole as it grows.
  const [isWhole, setWhole] = useState(items.length <= 1.5 * CHIPS_AT_FIRST);
  const chips = items.map((item, index) => (
    <li key={index} className="flex min-w-0 items-center rounded-md border bg-surface font-mono text-xs">
      <VisibleText text={textFor(item)} className="px-2 py-1 has-[+:enabled]:pr-0" />
      <RemoveButton what={textFor(item)} onClick={() => onChange(items.toSpliced(index, 1))} />
    </li>
  ));
  const folded = isWhole ? [] : chips.splice(CHIPS_AT_FIRST);
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <Adder
        label={label}
        placeholder={example ? `${example}, then Enter` : "Type, then press Enter"}
        onAdd={(texts) => {
          setWhole(true);
          onChange([...new Set([...items, ...texts.map((text) => parse(text))])]);
        }}
      />
      <ul className="flex flex-wrap gap-1.5 empty:hidden">{chips}</ul>
      {folded.length > 0 && (
        <Details summary={`${formatNumber(folded.length)} more`} className="w-fit text-muted text-xs">
          <ul className="mt-1.5 flex flex-wrap gap-1.5">{folded}</ul>
        </Details>
      )}
    </div>
  );
}

type CheckListProps = ListProps & { choices: unknown[]; wording?: (choice: unknown) => string };

export function CheckList({ choices, items, onChange, wording = textFor }: CheckListProps) {
  return (
    <div className="flex flex-wrap gap-x-4 md:gap-y-1.5">
      {[...new Set([...choices, ...items])].map((choice, index) => (
        <Checkbox
          key={index}
          label={<VisibleText text={wording(choice)} />}
          checked={items.includes(choice)}
          onChange={({ target }) => onChange(target.checked ? [...items, choice] : items.filter((i) => i !== choice))}
        />
      ))}
    </div>
  );
}

type ChoiceProps = {
  label?: string;
  choices: readonly unknown[];
  value: unknown;
  onChange: (value: unknown) => void;
  wording?: (choice: unknown) => string;
  className?: string;
};

/** A select of any values. One that isn't among the choices is still shown. */
export function Choice({ label, choices, value, onChange, wording = textFor, className }: ChoiceProps) {
  const all = choices.includes(value) ? choices : [value, ...choices];
  return (
    <Select
      aria-label={label}
      className={className}
      value={all.indexOf(value)}
      onChange={(event) => onChange(all[Number(event.target.value)])}
    >
      {all.map((choice, index) => (
        <option key={index} value={index}>
          {wording(choice) || "Not set"}
        </option>
      ))}
    </Select>
  );
}

export function RemoveButton({ what, onClick }: { what: string; onClick: () => void }) {
  return (
    <Button variant="ghost" size="icon" aria-label={`Remove ${what}`} onClick={onClick}>
      <X />
    </Button>
  );
}
