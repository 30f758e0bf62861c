"use client";

import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { EntryCard } from "./entry-frame";
import { useSetupNeeded, useSignIn } from "./queries";

export function SignInForm() {
  const signIn = useSignIn();
  const setupNeeded = useSetupNeeded();
  return (
    <EntryCard title="Sign in">
      {setupNeeded && (
        <Callout tone="accent" title="Nobody has an account yet">
          Open the one-time link that the server printed when it started. It creates the first admin.
        </Callout>
      )}
      <Form
        onSubmit={(values) => signIn.mutate({ email: textOf(values, "email"), password: textOf(values, "password") })}
      >
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
        <ErrorCallout error={signIn.error} />
        <Button type="submit" variant="primary" size="lg" pending={signIn.isPending || signIn.isSuccess}>
          Sign in
        </Button>
      </Form>
    </EntryCard>
  );
}
