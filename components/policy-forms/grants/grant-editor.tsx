"use client";

import { Plus } from "lucide-react";
import { RemoveButton } from "@/components/policy-forms/controls/lists";
import { ProblemText, useProblem } from "@/components/policy-forms/controls/problems";
import { objectIn, withKey } from "@/components/policy-forms/controls/values";
import { Button } from "@/components/ui/button";
import { FieldGroup } from "@/components/ui/field";
import { Segmented } from "@/components/ui/segmented";
import { tierLooks } from "@/components/ui/tier-badge";
import { TIERS } from "@/lib/policy/decision";
import { type Grant, grantOf, rulesOf } from "@/lib/policy/grants";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import type { DocumentPath } from "@/lib/policy/rule-path";
import type { RuleDocument } from "@/lib/policy/schema/tools";
import { inputOf } from "@/lib/policy/tools/built-in";
import { ConditionsEditor } from "./conditions-editor";

const TIER_OPTIONS = TIERS.map((tier) => ({ value: tier, label: tierLooks[tier].label }));

export function inputIn(tool: string, { input }: JsonObject): JsonObject | undefined {
  return inputOf(tool, isObject(input) ? { input } : {});
}

type GrantEditorProps = { tool: string; entry: JsonObject; onChange: (grant: Grant) => void };

/** A tool's rules and requirements, for the matrix's side panel and the agent's page alike. */
export function GrantEditor({ tool, entry, onChange }: GrantEditorProps) {
  const at = ["tools", tool];
  const input = inputIn(tool, entry);
  const rules = rulesOf(entry);
  const require = objectIn(entry.require) as Grant["require"] & JsonObject;
  const setRules = (next: RuleDocument[]) => onChange(grantOf(next, require));

  return (
    <>
      <FieldGroup label="Rules">
        <p className="mb-2 text-muted text-xs">
          A call gets the strictest tier among the rules that it matches. With no match it is denied.
        </p>
        <div className="flex flex-col gap-2">
          {rules.map((rule, index) => (
            <RuleEditor
              key={index}
              label={`Rule ${index + 1}`}
              rule={rule}
              input={input}
              at={[...at, "rules", index]}
              onChange={(next) => setRules(rules.with(index, next))}
              onRemove={rules.length > 1 ? () => setRules(rules.toSpliced(index, 1)) : undefined}
            />
          ))}
          <Button size="sm" className="self-start" onClick={() => setRules([...rules, { tier: "high" }])}>
            <Plus />
            Add a rule
          </Button>
        </div>
      </FieldGroup>
      <FieldGroup label="Always required">
        <p className="mb-2 text-muted text-xs">
          A call that fails one of these is denied, whichever rule it matches. Put limits that must always hold here.
        </p>
        <ConditionsEditor
          purpose="require"
          input={input}
          conditions={require}
          at={[...at, "require"]}
          onChange={(next) => onChange(grantOf(rules, next as Grant["require"]))}
        />
      </FieldGroup>
    </>
  );
}

type RuleEditorProps = {
  label: string;
  rule: RuleDocument;
  input: JsonObject | undefined;
  at: DocumentPath;
  onChange: (rule: RuleDocument) => void;
  onRemove?: () => void;
};

function RuleEditor({ label, rule, input, at, onChange, onRemove }: RuleEditorProps) {
  const when = objectIn(rule.when);
  const isConditional = Object.keys(when).length > 0;
  const setWhen = (next: JsonObject) =>
    onChange(withKey(rule, "when", Object.keys(next).length > 0 ? next : undefined) as RuleDocument);
  return (
    <fieldset aria-label={label} className="flex min-w-0 flex-col gap-2 rounded-lg border p-2.5">
      <div className="flex items-center justify-between gap-2">
        <Segmented
          label="Tier"
          value={rule.tier}
          options={TIER_OPTIONS}
          onChange={(tier) => onChange({ ...rule, tier })}
        />
        {onRemove && <RemoveButton what={label.toLowerCase()} onClick={onRemove} />}
      </div>
      <p className="text-muted text-xs">
        {typeof rule.id === "string" && <span className="mr-2 font-mono text-ink">{rule.id}</span>}
        {own(tierLooks, String(rule.tier))?.meaning}
        {isConditional ? ", when all of these hold:" : ", for every call."}
      </p>
      <ConditionsEditor purpose="rule" input={input} conditions={when} at={[...at, "when"]} onChange={setWhen} />
      <ProblemText>{useProblem(at, { exactly: true })}</ProblemText>
    </fieldset>
  );
}
