"use client";

import { fieldErrors } from "@/components/api/field-errors";
import { Button, ButtonLink } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { EntryCard, useLinkToken } from "./entry-frame";
import { NewPasswordField } from "./new-password-field";
import { useSetUp, useSetup } from "./queries";

export function SetupForm() {
  const token = useLinkToken();
  const needed = useSetup()?.needed;
  const setUp = useSetUp();
  const { fields, rest } = fieldErrors(setUp.error, "name", "email", "password");

  if (needed === false) {
    return (
      <EntryCard
        title="Gatehouse is already set up"
        description="This link works only once. Sign in, or ask an admin to invite you."
      >
        <ButtonLink href="/sign-in" variant="primary" size="lg">
          Sign in
        </ButtonLink>
      </EntryCard>
    );
  }
  if (!token) {
    return (
      <EntryCard
        title="This link is incomplete"
        description="Open the whole link that the server printed, including the part after the #."
      />
    );
  }
  return (
    <EntryCard title="Create the first admin" description="This account can do everything, and invites everyone else.">
      <Form
        onSubmit={(values) =>
          setUp.mutate({
            token,
            name: textOf(values, "name"),
            email: textOf(values, "email"),
            password: textOf(values, "password"),
          })
        }
      >
        <Field label="Name" error={fields.name}>
          <Input name="name" autoComplete="name" required autoFocus />
        </Field>
        <Field label="Email" error={fields.email}>
          <Input name="email" type="email" autoComplete="username" required />
        </Field>
        <NewPasswordField error={fields.password} />
        <ErrorCallout error={rest} />
        <Button type="submit" variant="primary" size="lg" pending={setUp.isPending || setUp.isSuccess}>
          Create admin
        </Button>
      </Form>
    </EntryCard>
  );
}
