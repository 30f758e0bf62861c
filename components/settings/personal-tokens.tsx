"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { fieldErrors } from "@/components/api/field-errors";
import { useViewer } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { holdsRole, ROLES } from "@/lib/contracts/roles";
import { chosenExpiry, ExpiryField } from "./expiry-field";
import { KeyTable } from "./key-table";
import { useCreateToken, useRevokeToken, useTokens } from "./queries";
import { chosenRoles, RoleChoices } from "./role-fields";
import { SecretDialog } from "./secret-dialog";

export function PersonalTokens() {
  const [creating, setCreating] = useState(false);
  const revoke = useRevokeToken();
  return (
    <Card>
      <CardHeader
        title="Personal tokens"
        description="For the CLI and scripts. A token acts as you, so never give one to an agent."
        actions={
          <Button onClick={() => setCreating(true)}>
            <Plus /> New token
          </Button>
        }
      />
      <QueryState query={useTokens()} empty={<CardNote>You have no tokens.</CardNote>}>
        {({ items }) => (
          <KeyTable
            label="Personal tokens"
            kind="me/tokens"
            keys={items}
            consequence="Scripts that use it will be refused."
            revoke={revoke.mutateAsync}
          />
        )}
      </QueryState>
      {creating && <NewTokenDialog onClose={() => setCreating(false)} />}
    </Card>
  );
}

function NewTokenDialog({ onClose }: { onClose: () => void }) {
  const create = useCreateToken();
  const { fields, rest } = fieldErrors(create.error, "name", "roles");
  const { roles } = useViewer();

  if (create.data) {
    return (
      <SecretDialog title="Token created" label="token" secret={create.data.key} onClose={onClose}>
        Set it as <Code>GATEHOUSE_KEY</Code> for <Code>gatehouse apply</Code>, or send it as a bearer token.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      onClose={onClose}
      title="New personal token"
      submit="Create token"
      pending={create.isPending}
      error={rest}
      onSubmit={(values) =>
        create.mutate({
          name: textOf(values, "name"),
          roles: chosenRoles(values),
          expires_in_days: chosenExpiry(values),
        })
      }
    >
      <Field label="Name" error={fields.name}>
        <Input name="name" required placeholder="Policy pipeline" />
      </Field>
      <RoleChoices among={ROLES.filter((role) => holdsRole(roles, role))} initial={roles} error={fields.roles} />
      <ExpiryField defaultDays={90} />
    </FormDialog>
  );
}
