"use client";

import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { Input, Select, Textarea } from "@/components/ui/input";
import { Suggestions } from "@/components/ui/suggestions";
import { OutcomeBadge, TierBadge } from "@/components/ui/tier-badge";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import type { Simulation } from "@/lib/contracts/reviews";
import { type JsonObject, own } from "@/lib/policy/json";
import { inputOf } from "@/lib/policy/tools/built-in";
import { argumentNames } from "@/lib/policy/tools/declared";
import type { AgentDraft } from "./draft/use-draft";
import { LineLink } from "./editor/problem-list";
import { readValues } from "./read-values";

type Asked = { tool: string; args: JsonObject; context?: JsonObject; task_type?: string };
type SimulatorProps = { draft: AgentDraft; onLine: (line: number) => void };

export function Simulator({ draft, onLine }: SimulatorProps) {
  const { document, saved } = draft;
  const toolList = useId();
  const [tool, setTool] = useState("");
  const [call, setCall] = useState<Asked>();
  const [errors, setErrors] = useState<{ args?: string; context?: string }>({});
  // It follows the draft, so an edit shows its effect on the call at once.
  const simulation = useQuery({
    queryKey: ["agents", "simulation", saved.revision, call],
    queryFn: () => api("POST /api/v1/policies/simulate", { body: { tool, ...call, source: saved.source } }),
    enabled: call !== undefined,
    gcTime: 0,
  });
  const listed = own(document?.tools, tool);
  const names = listed ? [...argumentNames(inputOf(tool, listed) ?? {})] : [];
  const taskTypes = Object.keys(document?.tasks ?? {});

  function submit(values: FormData) {
    const [args, context] = [readValues(textOf(values, "args")), readValues(textOf(values, "context"))];
    setErrors({ args: args.error, context: context.error });
    const asked = {
      tool: tool.trim(),
      args: args.value ?? {},
      context: context.value,
      task_type: textOf(values, "task") || undefined,
    };
    setCall(args.error || context.error ? undefined : asked);
  }

  function saveAsTest({ task_type: task, ...asked }: Asked, { decision }: Simulation) {
    draft.edit([{ op: "append", path: ["tests"], value: { ...asked, task, expect: decision.tier } }]);
    toast.success("The test is in the draft");
  }

  return (
    <Card>
      <CardHeader
        title="Simulator"
        description="Explains how the draft and the guardrails judge a call. Nothing runs."
      />
      <CardBody className="flex flex-col gap-4">
        <Form onSubmit={submit}>
          <Field label="Tool">
            <Input
              required
              list={toolList}
              value={tool}
              onChange={(event) => setTool(event.target.value)}
              autoComplete="off"
              autoCapitalize="none"
            />
          </Field>
          <Suggestions id={toolList} values={Object.keys(document?.tools ?? {})} />
          <Field
            label="Arguments"
            error={errors.args}
            hint={`One "name: value" a line, or JSON.${names.length > 0 ? ` It takes ${names.join(", ")}.` : ""}`}
          >
            <Textarea name="args" spellCheck={false} autoCapitalize="none" className="font-mono" />
          </Field>
          <Field
            label="Context"
            error={errors.context}
            hint="What the host program says, such as tenant: acme or cwd: /srv/app."
          >
            <Textarea name="context" rows={2} spellCheck={false} autoCapitalize="none" className="font-mono" />
          </Field>
          {taskTypes.length > 0 && (
            <Field label="Task type">
              <Select name="task">
                <option value="">None</option>
                {taskTypes.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            </Field>
          )}
          <Button type="submit" variant="primary" className="self-start" pending={simulation.isLoading}>
            Simulate
          </Button>
        </Form>
        <ErrorCallout error={simulation.error} />
        {call && simulation.data && (
          <Verdict
            simulation={simulation.data}
            onLine={onLine}
            onSave={draft.readOnly ? undefined : () => saveAsTest(call, simulation.data)}
          />
        )}
      </CardBody>
    </Card>
  );
}

type VerdictProps = { simulation: Simulation; onLine: (line: number) => void; onSave?: () => void };

function Verdict({ simulation: { decision, findings, observing }, onLine, onSave }: VerdictProps) {
  const isGuardrail = decision.rule?.startsWith("guardrails.");
  return (
    <section
      ref={reveal}
      aria-label="Decision"
      aria-live="polite"
      className="flex scroll-mb-20 flex-col gap-3 border-t pt-4"
    >
      <div className="flex flex-wrap items-center gap-2">
        <OutcomeBadge outcome={decision.outcome} />
        {decision.outcome === "approval" && <TierBadge tier={decision.tier} />}
        {decision.rule && <Code>{decision.rule}</Code>}
        <LineLink line={decision.line} onLine={onLine} />
        {onSave && !isGuardrail && (
          <Button size="sm" className="ml-auto" onClick={onSave}>
            Save as a test
          </Button>
        )}
      </div>
      <p className="wrap-anywhere font-medium">
        <VisibleText text={decision.reason} />
      </p>
      {observing && !isGuardrail && (
        <Callout tone="warning">The policy only observes for now, so this would be recorded, not enforced.</Callout>
      )}
      {findings.length > 1 && (
        <ul aria-label="Everything that was judged" className="flex flex-col gap-2">
          {findings.map(({ tier, reason, line }, index) => (
            <li key={index} className="flex gap-2">
              <TierBadge tier={tier} className="w-18" />
              <p className="wrap-anywhere min-w-0 text-muted">
                <VisibleText text={reason} /> <LineLink line={line} onLine={onLine} />
              </p>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
