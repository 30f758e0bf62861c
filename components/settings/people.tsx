"use client";

import { Link2, Plus, ShieldCheck, Trash2 } from "lucide-react";
import { useState } from "react";
import { useViewer } from "@/components/api/viewer";
import { Avatar } from "@/components/ui/avatar";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { QueryState } from "@/components/ui/query-state";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useSearchedList } from "@/components/ui/use-searched-list";
import type { Person } from "@/lib/contracts/access";
import { compareNames } from "@/lib/contracts/compare-names";
import { ROLE_DETAILS } from "@/lib/contracts/roles";
import { InviteDialog, RemoveDialog, RolesDialog } from "./person-dialogs";
import { usePeople } from "./queries";
import { RoleBadges } from "./role-fields";

type Action = { kind: "invite"; person?: Person } | { kind: "roles" | "remove"; person: Person };

export function People() {
  const [action, setAction] = useState<Action>();
  const close = () => setAction(undefined);
  const query = usePeople();
  const { shown, search, rest } = useSearchedList(
    query.data?.items.toSorted((a, b) => compareNames(a.name, b.name)) ?? [],
    {
      of: "people",
      textsOf: ({ name, email, roles, groups }) => [
        name,
        email,
        ...roles.map((role) => ROLE_DETAILS[role].label),
        ...groups,
      ],
    },
  );
  return (
    <Card>
      <CardHeader
        title="People"
        description="Who can sign in, and what they may do."
        actions={
          <Button variant="primary" onClick={() => setAction({ kind: "invite" })}>
            <Plus /> Invite
          </Button>
        }
      />
      <QueryState query={query}>
        {() => (
          <>
            {search}
            <Table label="People">
              <TableHead>
                <Th>Person</Th>
                <Th className="max-md:hidden">Roles</Th>
                <Th className="max-md:hidden">Approver groups</Th>
                <Th>
                  <span className="sr-only">Actions</span>
                </Th>
              </TableHead>
              <tbody>
                {shown.map((person) => (
                  <PersonRow key={person.id} person={person} onAction={setAction} />
                ))}
              </tbody>
            </Table>
            {rest}
          </>
        )}
      </QueryState>
      {action?.kind === "invite" && <InviteDialog person={action.person} onClose={close} />}
      {action?.kind === "roles" && <RolesDialog person={action.person} onClose={close} />}
      {action?.kind === "remove" && <RemoveDialog person={action.person} onClose={close} />}
    </Card>
  );
}

function PersonRow({ person, onAction }: { person: Person; onAction: (action: Action) => void }) {
  const isViewer = useViewer().id === person.id;
  return (
    <Tr>
      <Td className="py-2.5">
        <div className="flex items-center gap-3 max-md:*:first:hidden">
          <Avatar name={person.name} />
          <div className="wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-2 font-medium">
              {person.name}
              {isViewer && <Badge>You</Badge>}
              {person.status === "invited" && <Badge tone="warning">Invited</Badge>}
              {person.managed && <Badge>Single sign-on</Badge>}
              {person.status === "token_only" && <Badge>Token only</Badge>}
            </p>
            <p className="text-muted text-xs">{person.email}</p>
            <div className="mt-1.5 md:hidden">
              <RoleBadges roles={person.roles} />
              {person.groups.length > 0 && <p className="mt-1 text-muted text-xs">In {person.groups.join(", ")}</p>}
            </div>
          </div>
        </div>
      </Td>
      <Td className="max-md:hidden">
        <RoleBadges roles={person.roles} />
      </Td>
      <Td className="text-muted max-md:hidden">{person.groups.join(", ") || "None"}</Td>
      <Td className="w-0 max-md:px-0!">
        <Menu label={`Actions for ${person.name}`}>
          <MenuItem onSelect={() => onAction({ kind: "roles", person })}>
            <ShieldCheck /> Change roles
          </MenuItem>
          {person.status === "invited" && (
            <MenuItem onSelect={() => onAction({ kind: "invite", person })}>
              <Link2 /> Renew the invitation
            </MenuItem>
          )}
          <MenuSeparator />
          <MenuItem danger onSelect={() => onAction({ kind: "remove", person })}>
            <Trash2 /> Remove
          </MenuItem>
        </Menu>
      </Td>
    </Tr>
  );
}
