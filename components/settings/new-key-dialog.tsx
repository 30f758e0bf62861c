import { useState } from "react";
import { EnvironmentSelect } from "@/components/api/environment-select";
import { fieldErrors } from "@/components/api/field-errors";
import { useAgentNames } from "@/components/shell/queries";
import { Checkbox } from "@/components/ui/checkbox";
import { Code } from "@/components/ui/code-block";
import { Field, FieldGroup } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { plural } from "@/components/ui/format";
import { Input, SearchInput } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { searchFor } from "@/components/ui/search";
import { compareNames } from "@/lib/contracts/compare-names";
import { chosenExpiry, ExpiryField } from "./expiry-field";
import { useCreateKey } from "./queries";
import { SecretDialog } from "./secret-dialog";

export function NewKeyDialog({ onClose }: { onClose: () => void }) {
  const create = useCreateKey();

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
        <AgentChoices />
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

const MOST_LISTED = 12;

/** Lists a few, so that Tab gets past them. Those that are ticked stay, whatever is searched for. */
function AgentChoices() {
  const agents = useAgentNames().toSorted(compareNames);
  const [query, setQuery] = useState("");
  const [ticked, setTicked] = useState<string[]>([]);
  const finds = searchFor(query);
  const matching = agents.filter((agent) => finds(agent));
  const wanted = new Set([...matching.slice(0, MOST_LISTED), ...ticked]);
  const unlisted = matching.filter((agent) => !wanted.has(agent)).length;
  if (agents.length === 0) {
    return (
      <p className="text-muted">
        None yet.{" "}
        <Link href="/connect" className="link">
          Connect an agent
        </Link>{" "}
        first.
      </p>
    );
  }
  return (
    <div className="flex flex-col gap-1.5">
      {agents.length > MOST_LISTED && (
        <SearchInput
          aria-label="Search agents"
          placeholder="Search agents"
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <div className="wrap-anywhere flex max-h-48 flex-col overflow-y-auto rounded-md border px-3 empty:hidden md:gap-2 md:py-2.5">
        {agents
          .filter((agent) => wanted.has(agent))
          .map((agent) => (
            <Checkbox
              key={agent}
              name="agents"
              value={agent}
              label={agent}
              checked={ticked.includes(agent)}
              onChange={({ target }) =>
                setTicked(target.checked ? [...ticked, agent] : ticked.filter((other) => other !== agent))
              }
            />
          ))}
      </div>
      {unlisted > 0 && <p className="text-muted text-xs">Search to find {plural(unlisted, "more agent")}.</p>}
      {matching.length === 0 && <p className="text-muted text-xs">No agents match.</p>}
    </div>
  );
}
