"use client";

import { useState } from "react";
import { fieldErrors } from "@/components/api/field-errors";
import { useViewer } from "@/components/api/viewer";
import { NewPasswordField } from "@/components/sign-in/new-password-field";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { KeyValue, KeyValueList } from "@/components/ui/key-value";
import { toast } from "@/components/ui/toast";
import { useChangePassword } from "./queries";
import { RoleBadges } from "./role-fields";

export function Profile() {
  const { name, email, roles, groups, has_password } = useViewer();
  const [changing, setChanging] = useState(false);
  return (
    <Card>
      <CardHeader
        title="Profile"
        actions={has_password && <Button onClick={() => setChanging(true)}>Change password</Button>}
      />
      <CardBody>
        <KeyValueList>
          <KeyValue label="Name">{name}</KeyValue>
          <KeyValue label="Email">{email}</KeyValue>
          <KeyValue label="Roles">
            <RoleBadges roles={roles} />
          </KeyValue>
          <KeyValue label="Approver groups">{groups.join(", ")}</KeyValue>
        </KeyValueList>
      </CardBody>
      {changing && <PasswordDialog email={email} onClose={() => setChanging(false)} />}
    </Card>
  );
}

function PasswordDialog({ email, onClose }: { email: string; onClose: () => void }) {
  const change = useChangePassword();
  const { fields, rest } = fieldErrors(change.error, "current_password", "password");

  function onSuccess() {
    toast.success("Your password is changed.");
    onClose();
  }

  return (
    <FormDialog
      onClose={onClose}
      title="Change password"
      description="You will be signed out everywhere else."
      submit="Change password"
      pending={change.isPending}
      error={rest}
      onSubmit={(values) =>
        change.mutate(
          { current_password: textOf(values, "current_password"), password: textOf(values, "password") },
          { onSuccess },
        )
      }
    >
      {/* Tells a password manager which entry to update. */}
      <input hidden readOnly autoComplete="username" value={email} />

      <Field label="Current password" error={fields.current_password}>
        <Input name="current_password" type="password" autoComplete="current-password" required />
      </Field>
      <NewPasswordField label="New password" error={fields.password} />
    </FormDialog>
  );
}
