"use client";

import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { PAGE_DEFAULTS } from "@/components/agents/paths";
import { useEnvironmentList } from "@/components/api/environments";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Switch } from "@/components/ui/checkbox";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { toast } from "@/components/ui/toast";
import { useAddEnvironment, useRemoveEnvironment, useSecondPerson } from "./queries";

export function Environments() {
  const [adding, setAdding] = useState(false);
  const add = useAddEnvironment();
  return (
    <Card>
      <CardHeader
        title="Environments"
        description="Each has its own live versions, drafts and runtime keys. With a second person, a policy goes live only when someone other than its proposer publishes it."
        actions={
          <Button variant="primary" onClick={() => setAdding(true)}>
            <Plus /> New environment
          </Button>
        }
      />
      <QueryState query={useEnvironmentList()}>
        {({ items }) => (
          <Table label="Environments">
            <TableHead>
              <Th>Name</Th>
              <Th className="max-md:hidden">Live agents</Th>
              <Th>Second person</Th>
              <Th>
                <span className="sr-only">Actions</span>
              </Th>
            </TableHead>
            <tbody>
              {items.map((environment) => (
                <EnvironmentRow key={environment.name} {...environment} />
              ))}
            </tbody>
          </Table>
        )}
      </QueryState>
      <ConfirmDialog
        open={adding}
        onOpenChange={setAdding}
        title="New environment"
        confirmLabel="Add environment"
        onConfirm={(values) => add.mutateAsync(textOf(values, "name").trim())}
      >
        <Field label="Name" hint="Lower-case letters, digits and dashes.">
          <Input name="name" required maxLength={40} autoComplete="off" autoCapitalize="none" />
        </Field>
      </ConfirmDialog>
    </Card>
  );
}

function EnvironmentRow({ name, agents, second_person }: { name: string; agents: number; second_person: boolean }) {
  const [removing, setRemoving] = useState(false);
  const change = useSecondPerson(name);
  const remove = useRemoveEnvironment(name);
  return (
    <Tr>
      <Td className="wrap-anywhere font-medium">{name}</Td>
      <Td className="tabular-nums max-md:hidden">{agents}</Td>
      <Td>
        <div className="flex items-center gap-2.5">
          <Switch
            aria-label={`${name} needs a second person`}
            checked={second_person}
            onChange={(event) => change.mutate(event.target.checked, { onError: toast.failure })}
          />
          <span className="whitespace-nowrap text-muted">{second_person ? "Needed" : "Not needed"}</span>
        </div>
      </Td>
      <Td className="py-0 text-right">
        {agents === 0 && name !== PAGE_DEFAULTS.env && (
          <Button variant="ghost" size="icon" aria-label={`Remove ${name}`} onClick={() => setRemoving(true)}>
            <Trash2 />
          </Button>
        )}
        <ConfirmDialog
          open={removing}
          onOpenChange={setRemoving}
          title={`Remove ${name}?`}
          description="What it recorded stays in the log."
          confirmLabel="Remove environment"
          danger
          onConfirm={() => remove.mutateAsync()}
        />
      </Td>
    </Tr>
  );
}
