import { fieldErrors } from "@/components/api/field-errors";
import { Code } from "@/components/ui/code-block";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toast";
import type { Person } from "@/lib/contracts/access";
import { useChangePerson, useInvite, useRemovePerson } from "./queries";
import { chosenGrants, RoleFields } from "./role-fields";
import { SecretDialog } from "./secret-dialog";

type PersonDialogProps = { person: Person; onClose: () => void };

/** With a `person`, renews their invitation. */
export function InviteDialog({ person, onClose }: { person?: Person; onClose: () => void }) {
  const invite = useInvite();
  const { fields, rest } = fieldErrors(invite.error, "name", "email", "roles", "groups");

  if (invite.data) {
    return (
      <SecretDialog
        title="Invitation created"
        label="invitation link"
        secret={invite.data.invitation_url}
        onClose={onClose}
      >
        Send this link to {invite.data.email}. It works once, for 7 days.
        {new URL(invite.data.invitation_url).hostname === "localhost" && (
          <>
            {" "}
            It opens only on this machine. For a phone, serve Gatehouse over HTTPS and set{" "}
            <Code>GATEHOUSE_PUBLIC_URL</Code>.
          </>
        )}
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      onClose={onClose}
      title={person ? "Renew the invitation" : "Invite a person"}
      submit="Create invitation"
      pending={invite.isPending}
      error={rest}
      onSubmit={(values) =>
        invite.mutate({ name: textOf(values, "name"), email: textOf(values, "email"), ...chosenGrants(values) })
      }
    >
      <Field label="Name" error={fields.name}>
        <Input name="name" required autoComplete="off" defaultValue={person?.name} />
      </Field>
      <Field label="Email" error={fields.email}>
        <Input
          name="email"
          type="email"
          required
          autoComplete="off"
          defaultValue={person?.email}
          readOnly={Boolean(person)}
        />
      </Field>
      <RoleFields initial={person ?? { roles: ["approver"], groups: [] }} errors={fields} />
    </FormDialog>
  );
}

export function RolesDialog({ person, onClose }: PersonDialogProps) {
  const change = useChangePerson(person.id);
  const { fields, rest } = fieldErrors(change.error, "roles", "groups");

  function onSuccess() {
    toast.success(`Changed the roles of ${person.name}.`);
    onClose();
  }

  return (
    <FormDialog
      onClose={onClose}
      title={`Roles of ${person.name}`}
      description={`A change takes effect at once.${person.managed ? " Their roles will no longer follow the identity provider." : ""}`}
      submit="Save"
      pending={change.isPending}
      error={rest}
      onSubmit={(values) => change.mutate(chosenGrants(values), { onSuccess })}
    >
      <RoleFields initial={person} errors={fields} />
    </FormDialog>
  );
}

export function RemoveDialog({ person, onClose }: PersonDialogProps) {
  const remove = useRemovePerson();
  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={`Remove ${person.name}?`}
      description="They are signed out at once and their tokens stop working. What they did stays in the log."
      confirmLabel="Remove"
      onConfirm={async () => {
        await remove.mutateAsync(person.id);
        toast.success(`Removed ${person.name}.`);
      }}
    />
  );
}
