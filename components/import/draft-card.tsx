"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { YamlEditor } from "@/components/agents/editor/yaml-editor";
import { studioPath } from "@/components/agents/paths";
import { useBeginAgent } from "@/components/agents/queries";
import { EnvironmentSelect } from "@/components/api/environment-select";
import { fieldErrors } from "@/components/api/field-errors";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { applyEdits } from "@/lib/policy/editing/edits";
import type { Imported } from "@/lib/policy/import";

export function DraftCard({ imported }: { imported: Imported }) {
  const router = useRouter();
  const begin = useBeginAgent();
  const { fields, rest } = fieldErrors(begin.error, "agent");
  const [typed, setTyped] = useState<string>();
  const name = typed ?? imported.document.agent;

  function submit(values: FormData) {
    const agent = name.trim();
    const environment = textOf(values, "environment");
    const source = applyEdits(imported.source, [{ op: "set", path: ["agent"], value: agent }]);
    begin.mutate(
      { agent, environment, source },
      { onSuccess: () => router.push(studioPath(agent, { env: environment })) },
    );
  }

  return (
    <Card className="min-w-0">
      <CardHeader title="Policy" description="It begins as a draft. Nothing is allowed until you publish." />
      <CardBody className="flex flex-col gap-4">
        <Form onSubmit={submit} className="flex flex-col gap-4">
          <div className="grid gap-4 md:grid-cols-2">
            <Field label="Agent name" error={fields.agent}>
              <Input
                required
                maxLength={100}
                autoComplete="off"
                autoCapitalize="none"
                value={name}
                onChange={({ target }) => setTyped(target.value)}
              />
            </Field>
            <Field label="Environment">
              <EnvironmentSelect />
            </Field>
          </div>
          <ErrorCallout error={rest} />
          <Button
            type="submit"
            variant="primary"
            className="md:self-start"
            pending={begin.isPending || begin.isSuccess}
          >
            Create draft
          </Button>
        </Form>
        <YamlEditor label="Imported policy" value={imported.source} className="overflow-hidden rounded-lg border" />
      </CardBody>
    </Card>
  );
}
