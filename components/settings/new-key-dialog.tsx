import { useState } from "react";
import { EnvironmentSelect } from "@/components/api/environment-select";
import { fieldErrors } from "@/components/api/field-errors";
import { useAgentNames } from "@/components/shell/queries";
import { Checkbox } from "@/components/ui/checkbox";
import { Code } from "@/components/ui/code-block";
import { Field, FieldGroup } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input, SearchInput } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { searchFor } from "@/components/ui/search";
import { chosenExpiry, ExpiryField } from "./expiry-field";
import { useCreateKey } from "./queries";
import { SecretDialog } from "./secret-dialog";

export function NewKeyDialog({ onClose }: { onClose: () => void }) {
  const create = useCreateKey();
  const agents = useAgentNames();
  const [query, setQuery] = useState("");
  const finds = searchFor(query);
  const { fields, rest } = fieldErrors(create.error, "name", "agents");

  if (create.data) {
    return (
      <SecretDialog title="Key created" label="key" secret={create.data.key} onClose={onClose}>
        Give it to the runtime as <Code>GATEHOUSE_KEY</Code>.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      onClose={onClose}
      title="New runtime key"
      submit="Create key"
      pending={create.isPending}
      error={rest}
      onSubmit={(values) =>
        create.mutate({
          name: textOf(values, "name"),
          agents: values.getAll("agents").map(String),
          environment: textOf(values, "environment"),
          expires_in_days: chosenExpiry(values),
        })
      }
    >
      <Field label="Name" hint="Where it will be used." error={fields.name}>
        <Input name="name" required placeholder="Support workers" />
      </Field>
      <FieldGroup label="Agents" error={fields.agents}>
        {agents.length > 7 && (
          <SearchInput
            aria-label="Search agents"
            placeholder="Search agents"
            className="mb-1.5"
            onChange={({ target }) => setQuery(target.value)}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        )}
        <div className="flex max-h-48 flex-col overflow-y-auto rounded-md border px-3 md:gap-2 md:py-2.5">
          {agents.map((agent) => (
            <Checkbox
              key={agent}
              name="agents"
              value={agent}
              label={agent}
              className={finds(agent) ? undefined : "not-has-checked:hidden"}
            />
          ))}
          {agents.length === 0 && (
            <p className="text-muted max-md:py-3">
              None yet.{" "}
              <Link href="/connect" className="link">
                Connect an agent
              </Link>{" "}
              first.
            </p>
          )}
        </div>
      </FieldGroup>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Environment">
          <EnvironmentSelect />
        </Field>
        <ExpiryField />
      </div>
    </FormDialog>
  );
}
