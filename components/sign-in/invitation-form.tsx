"use client";

import { fieldErrors } from "@/components/api/field-errors";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, textOf } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { EntryCard, useLinkToken } from "./entry-frame";
import { NewPasswordField } from "./new-password-field";
import { useAcceptInvitation } from "./queries";

export function InvitationForm() {
  const token = useLinkToken();
  const accept = useAcceptInvitation();
  const { fields, rest } = fieldErrors(accept.error, "password");

  if (!token) {
    return (
      <EntryCard
        title="This link is incomplete"
        description="Open the whole link that you were sent, including the part after the #."
      />
    );
  }
  return (
    <EntryCard title="Join Gatehouse" description="You were invited. Choose a password to finish.">
      <Form onSubmit={(values) => accept.mutate({ token, password: textOf(values, "password") })}>
        <NewPasswordField error={fields.password} />
        <ErrorCallout error={rest} />
        <Button type="submit" variant="primary" size="lg" pending={accept.isPending || accept.isSuccess}>
          Join
        </Button>
      </Form>
      <p className="text-center text-muted">
        Joined already?{" "}
        <Link href="/sign-in" className="link touch-target">
          Sign in
        </Link>
      </p>
    </EntryCard>
  );
}
