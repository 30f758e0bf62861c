"use client";

import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import { useUnsavedGuard } from "@/components/ui/use-unsaved-guard";
import { ApiError } from "@/lib/client";
import type { GuardrailsInForce } from "@/lib/contracts/environments";
import { DEFAULT_GUARDRAILS } from "@/lib/policy/guardrails";
import type { Guardrails } from "@/lib/policy/schema/guardrails";
import { useGuardrails, useSaveGuardrails } from "./queries";

const TABLES = [
  {
    table: "read",
    title: "Reading files",
    hint: "Such as **/.env. A file that may not be read may not be written either.",
  },
  { table: "write", title: "Writing files", hint: "Such as **/.git/hooks/**." },
  { table: "commands", title: "Commands", hint: "Such as git push *." },
  { table: "hosts", title: "Hosts", hint: "Such as *.internal.example." },
  { table: "tools", title: "Tools", hint: "Such as github/delete_*." },
] as const;
const TIERS = [
  { tier: "deny", label: "Denied" },
  { tier: "high", label: "At least high" },
  { tier: "medium", label: "At least medium" },
] as const;

export function GuardrailSettings() {
  return <QueryState query={useGuardrails()}>{(inForce) => <GuardrailForm inForce={inForce} />}</QueryState>;
}

function GuardrailForm({ inForce }: { inForce: GuardrailsInForce }) {
  // Edits keep the revision that they began from, so the server refuses them if someone else has saved since.
  const [edited, setEdited] = useState<Pick<GuardrailsInForce, "guardrails" | "revision">>();
  const { guardrails, revision } = edited ?? inForce;
  const save = useSaveGuardrails();
  const readOnly = !useCan("settings.manage");
  const problems = save.error instanceof ApiError ? save.error.errors : [];
  const shipped = withShipped(guardrails);
  useUnsavedGuard(edited !== undefined);

  function errorAt(table: keyof Guardrails, tier: (typeof TIERS)[number]["tier"]) {
    const problem = problems.find(({ path }) => path.startsWith(`guardrails.${table}.${tier}.`));
    const pattern = problem && save.variables?.guardrails[table]?.[tier]?.[Number(problem.path.split(".").at(-1))];
    return problem && `"${pattern}" ${problem.message}`;
  }

  function reset() {
    setEdited(undefined);
    save.reset();
  }

  function submit() {
    const onSuccess = () => {
      reset();
      toast.success("The guardrails are in force");
    };
    save.mutate({ guardrails: tidied(guardrails), revision }, { onSuccess });
  }

  return (
    <Form onSubmit={submit}>
      <p className="text-muted">
        Guardrails tighten every agent in every environment, whatever its policy says. They never grant. Write one
        pattern a line.{" "}
        {inForce.updated_at && (
          <>
            Last changed by {inForce.updated_by}, <RelativeTime time={inForce.updated_at} />.
          </>
        )}
      </p>
      {shipped && (
        <Callout
          tone="warning"
          title="Some of the shipped guardrails are missing"
          action={
            !readOnly && (
              <Button size="sm" onClick={() => setEdited({ revision, guardrails: shipped })}>
                Put them back
              </Button>
            )
          }
        >
          They keep agents from secret files, from Gatehouse's own state, and from the settings that switch its checks
          off.
        </Callout>
      )}
      {TABLES.map(({ table, title, hint }) => (
        <Card key={table} role="group" aria-label={title}>
          <CardHeader title={title} description={hint} />
          <CardBody className="grid gap-4 md:grid-cols-[2fr_1fr_1fr]">
            {TIERS.map(({ tier, label }) => (
              <Field key={tier} label={label} error={errorAt(table, tier)}>
                <Textarea
                  readOnly={readOnly}
                  spellCheck={false}
                  autoCapitalize="none"
                  rows={Math.max(guardrails[table]?.[tier]?.length ?? 0, 2)}
                  className="field-sizing-content min-h-14 break-all font-mono md:text-xs md:leading-5"
                  value={guardrails[table]?.[tier]?.join("\n") ?? ""}
                  onChange={({ target }) =>
                    setEdited({
                      revision,
                      guardrails: {
                        ...guardrails,
                        [table]: { ...guardrails[table], [tier]: target.value.split("\n") },
                      },
                    })
                  }
                />
              </Field>
            ))}
          </CardBody>
        </Card>
      ))}
      {edited && (
        <div className="sticky bottom-(--bottom-bar) flex flex-wrap items-center justify-end gap-2 border-t bg-canvas py-3">
          <ErrorCallout
            error={problems.length > 0 ? "A pattern above is not valid, so nothing was saved." : save.error}
            className="w-full"
          />
          <p className="mr-auto text-muted max-md:hidden">Saving reaches every connected runtime at once.</p>
          <Button onClick={reset}>Discard changes</Button>
          <Button type="submit" variant="primary" pending={save.isPending}>
            Save guardrails
          </Button>
        </div>
      )}
    </Form>
  );
}

function tidied(guardrails: Guardrails): Guardrails {
  const tidy = structuredClone(guardrails);
  for (const { table } of TABLES) {
    const tiers = tidy[table] ?? {};
    for (const { tier } of TIERS) {
      tiers[tier] = tiers[tier]?.map((pattern) => pattern.trim()).filter(Boolean);
      if (!tiers[tier]?.length) delete tiers[tier];
    }
    if (Object.keys(tiers).length === 0) delete tidy[table];
  }
  return tidy;
}

/** The guardrails with the shipped patterns that they lack; undefined when they lack none. */
function withShipped(guardrails: Guardrails): Guardrails | undefined {
  let whole: Guardrails | undefined;
  for (const { table } of TABLES) {
    const deny = guardrails[table]?.deny ?? [];
    const missing = DEFAULT_GUARDRAILS[table]?.deny?.filter((pattern) => !deny.includes(pattern)) ?? [];
    if (missing.length > 0)
      whole = { ...guardrails, ...whole, [table]: { ...guardrails[table], deny: [...deny, ...missing] } };
  }
  return whole;
}
