"use client";

import { Plus } from "lucide-react";
import { type KeyboardEvent, useId, useMemo } from "react";
import { Choice, RemoveButton } from "@/components/policy-forms/controls/lists";
import { ProblemText, useProblem } from "@/components/policy-forms/controls/problems";
import { objectIn, withKey, withKeyReplaced } from "@/components/policy-forms/controls/values";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { VisibleText } from "@/components/ui/visible-text";
import type { JsonObject } from "@/lib/policy/json";
import type { DocumentPath } from "@/lib/policy/rule-path";
import { type Argument, argumentAt, argumentsOf } from "./arguments";
import { Operand } from "./operand";
import { firstOperand, isOperator, OPERATORS, type Operator, operatorsFor } from "./operators";

/** What `if_absent: false` and `if_absent: true` mean in each place. */
const IF_ABSENT = {
  require: ["Deny the call", "Let it pass"],
  rule: ["This rule doesn't apply", "This rule still applies"],
} as const;

/** On a closed select these keys would choose at once, and so add a condition that nobody asked for. */
function openList(event: KeyboardEvent<HTMLSelectElement>) {
  const { key, ctrlKey, metaKey, currentTarget } = event;
  if (ctrlKey || metaKey || !/^(.|Arrow\w+|Home|End)$/.test(key) || !currentTarget.showPicker) return;
  event.preventDefault();
  currentTarget.showPicker();
}

type Shared = { purpose: keyof typeof IF_ABSENT; at: DocumentPath; onChange: (value: JsonObject) => void };
type ConditionsProps = Shared & { input: JsonObject | undefined; conditions: JsonObject };

export function ConditionsEditor({ input, conditions, purpose, at, onChange }: ConditionsProps) {
  const all = useMemo(() => argumentsOf(input), [input]);
  const unused = all.filter(({ path }) => !Object.hasOwn(conditions, path));

  function add(path: string) {
    const argument = argumentAt(input, path);
    const [operator = "present"] = operatorsFor(argument);
    onChange(withKey(conditions, path, { [operator]: firstOperand(operator, argument) }));
  }

  return (
    <div className="flex flex-col gap-2">
      {Object.entries(conditions).map(([path, condition]) => (
        <ConditionEditor
          key={path}
          argument={argumentAt(input, path)}
          condition={objectIn(condition)}
          purpose={purpose}
          at={[...at, path]}
          onChange={(next) =>
            onChange(withKey(conditions, path, Object.keys(next).some(isOperator) ? next : undefined))
          }
        />
      ))}
      {unused.length > 0 && (
        <Select
          aria-label="Add a condition"
          className="md:w-56"
          data-edits
          value=""
          onKeyDown={openList}
          onChange={(event) => add(event.target.value)}
        >
          <option value="">Add a condition on…</option>
          {unused.map(({ path, inList }) => (
            <option key={path} value={path}>
              {inList ? `${path} (each item)` : path}
            </option>
          ))}
        </Select>
      )}
      {all.length === 0 && <p className="text-muted text-xs">This tool declares no arguments to put conditions on.</p>}
    </div>
  );
}

type ConditionProps = Shared & { argument: Argument; condition: JsonObject };

function ConditionEditor({ argument, condition, purpose, at, onChange }: ConditionProps) {
  const { path, mayBeAbsent, inList, description } = argument;
  const radios = useId();
  const problem = useProblem(at);
  const used = Object.keys(condition).filter(isOperator);
  const free = operatorsFor(argument).filter((operator) => !used.includes(operator));
  const [nextFree] = free;
  const asks = condition.present === undefined && (mayBeAbsent || condition.if_absent !== undefined);
  const isUnanswered = asks && condition.if_absent === undefined;
  // `present` answers the question of absence itself.
  const change = (next: JsonObject) =>
    onChange(next.present === undefined ? next : withKey(next, "if_absent", undefined));

  function replace(from: Operator, to: Operator) {
    const keeps = OPERATORS[from].operand === OPERATORS[to].operand;
    change(withKeyReplaced(condition, from, to, keeps ? condition[from] : firstOperand(to, argument)));
  }

  return (
    <fieldset aria-label={`Condition on ${path}`} className="flex min-w-0 flex-col gap-2 rounded-lg bg-subtle p-2.5">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <VisibleText text={path} className="font-medium font-mono" />
          {inList && <span className="ml-2 text-muted text-xs">each item</span>}
          {description && <VisibleText text={description.slice(0, 300)} className="line-clamp-2 text-muted text-xs" />}
        </div>
        {nextFree && (
          <Button
            variant="ghost"
            size="sm"
            onClick={() => change({ ...condition, [nextFree]: firstOperand(nextFree, argument) })}
          >
            <Plus />
            And
          </Button>
        )}
        {used.length === 0 && <RemoveButton what={`the condition on ${path}`} onClick={() => onChange({})} />}
      </div>
      {used.map((operator, index) => (
        <div key={index} className="grid grid-cols-[1fr_auto] items-start gap-2 md:grid-cols-[10.5rem_1fr_auto]">
          <Choice
            label="Comparison"
            className="max-md:col-span-2"
            choices={operatorsFor(argument).filter((other) => other === operator || free.includes(other))}
            value={operator}
            wording={(choice) => OPERATORS[choice as Operator].words}
            onChange={(next) => replace(operator, next as Operator)}
          />
          <Operand
            operator={operator}
            argument={argument}
            value={condition[operator]}
            onChange={(value) => change({ ...condition, [operator]: value })}
          />
          <RemoveButton
            what={`${path} ${OPERATORS[operator].words}`}
            onClick={() => change(withKey(condition, operator, undefined))}
          />
        </div>
      ))}
      {asks && (
        <div role="radiogroup" aria-labelledby={radios} className="flex flex-wrap items-center gap-x-4 gap-y-1">
          <p id={radios} className="wrap-anywhere w-full text-muted text-xs">
            What if a call leaves {path} out{inList && ", or the list is empty"}?
          </p>
          {IF_ABSENT[purpose].map((words, holds) => (
            <label key={words} className="flex items-center gap-2 max-md:min-h-11">
              <input
                type="radio"
                name={radios}
                className="size-4 accent-accent-solid"
                checked={condition.if_absent === Boolean(holds)}
                onChange={() => change({ ...condition, if_absent: Boolean(holds) })}
              />
              {words}
            </label>
          ))}
        </div>
      )}
      <ProblemText>{isUnanswered ? "Choose one of the two." : problem}</ProblemText>
    </fieldset>
  );
}
