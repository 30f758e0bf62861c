"use client";

import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { EntryCard } from "./entry-frame";
import { useSetup, useSignIn } from "./queries";
import { SingleSignOn } from "./single-sign-on";

export function SignInForm() {
  const signIn = useSignIn();
  const setup = useSetup();
  return (
    <EntryCard title="Sign in">
      {setup?.needed && !setup.single_sign_on && (
        <Callout tone="accent" title="Nobody has an account yet">
          Open the one-time link that the server printed when it started. It creates the first admin.
        </Callout>
      )}
      {setup?.single_sign_on && <SingleSignOn />}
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
