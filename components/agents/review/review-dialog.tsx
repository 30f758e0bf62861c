"use client";

import { ProblemList } from "@/components/agents/editor/problem-list";
import { usePublish } from "@/components/agents/queries";
import { ErrorCallout } from "@/components/ui/callout";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toast";
import { ApiError } from "@/lib/client";

type ReviewDialogProps = {
  agent: string;
  environment: string;
  source: string;
  baseVersion?: number;
  onClose: () => void;
};

export function ReviewDialog({ agent, environment, source, baseVersion, onClose }: ReviewDialogProps) {
  const publish = usePublish();
  const problems = publish.error instanceof ApiError ? publish.error.errors : [];

  async function submit(values: FormData) {
    const body = { source, environment, message: textOf(values, "message"), base_version: baseVersion };
    publish.mutate(body, {
      onSuccess({ version }) {
        toast.success(`Version ${version} is live in ${environment}`);
        onClose();
      },
    });
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Publish ${agent} to ${environment}`}
      onSubmit={submit}
      footer={<DialogActions submit="Publish" pending={publish.isPending} />}
    >
      <div className="flex flex-col gap-4">
        <Field label="Message">
          <Input name="message" maxLength={1000} placeholder="What changed, and why" autoComplete="off" />
        </Field>
        {problems.length > 0 ? <ProblemList problems={problems} /> : <ErrorCallout error={publish.error} />}
      </div>
    </Dialog>
  );
}
