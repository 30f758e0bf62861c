"use client";

import { Fingerprint, Plus } from "lucide-react";
import { useState } from "react";
import { fieldErrors } from "@/components/api/field-errors";
import { useViewer } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { Passkey } from "@/lib/contracts/passkeys";
import { useAddPasskey, usePasskeys, useRemovePasskey } from "./queries";

export function Passkeys() {
  const [isAdding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<Passkey>();
  const remove = useRemovePasskey();
  const { origin } = new URL(useViewer().public_url);
  return (
    <>
      {origin !== location.origin && (
        <Callout tone="warning">
          Passkeys work only at <Code>{origin}</Code>. Open the console there, or have <Code>GATEHOUSE_PUBLIC_URL</Code>{" "}
          set to this address.
        </Callout>
      )}
      <Card>
        <CardHeader
          title="Passkeys"
          description="A policy can ask you to sign a call with one as you approve it. They are not for signing in."
          actions={
            <Button onClick={() => setAdding(true)}>
              <Plus /> Add a passkey
            </Button>
          }
        />
        <QueryState query={usePasskeys()} empty={<CardNote>You have no passkeys.</CardNote>}>
          {({ items }) => (
            <ul aria-label="Your passkeys" className="divide-y">
              {items.map((passkey) => (
                <li key={passkey.id} className="flex items-center gap-3 px-4 py-2.5">
                  <Fingerprint className="size-5 shrink-0 text-muted" />
                  <div className="min-w-0 flex-1">
                    <VisibleText text={passkey.name} className="font-medium" />
                    <p className="text-muted text-xs">
                      Added <RelativeTime time={passkey.created_at} />,{" "}
                      {passkey.last_used_at ? "last used " : "never used"}
                      {passkey.last_used_at && <RelativeTime time={passkey.last_used_at} />}
                    </p>
                  </div>
                  <Button size="sm" aria-label={`Remove ${passkey.name}`} onClick={() => setRemoving(passkey)}>
                    Remove
                  </Button>
                </li>
              ))}
            </ul>
          )}
        </QueryState>
      </Card>
      {isAdding && <AddPasskeyDialog onClose={() => setAdding(false)} />}
      {removing && (
        <ConfirmDialog
          open
          danger
          onOpenChange={() => setRemoving(undefined)}
          title={`Remove ${removing.name}?`}
          description="It can sign nothing more. What it has signed stays on record."
          confirmLabel="Remove passkey"
          onConfirm={() => remove.mutateAsync(removing.id)}
        />
      )}
    </>
  );
}

function AddPasskeyDialog({ onClose }: { onClose: () => void }) {
  const add = useAddPasskey();
  const { fields, rest } = fieldErrors(add.error, "name", "password");
  return (
    <FormDialog
      onClose={onClose}
      title="Add a passkey"
      submit="Create passkey"
      pending={add.isPending}
      error={rest}
      onSubmit={(values) =>
        add.mutate({ name: textOf(values, "name"), password: textOf(values, "password") }, { onSuccess: onClose })
      }
    >
      <Field label="Name" error={fields.name}>
        <Input name="name" required maxLength={100} placeholder="Work phone" />
      </Field>
      <Field label="Your password" error={fields.password} hint="Leave it empty if you have only single sign-on.">
        <Input name="password" type="password" autoComplete="current-password" />
      </Field>
    </FormDialog>
  );
}
