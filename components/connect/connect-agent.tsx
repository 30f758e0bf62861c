"use client";

import { api } from "@/components/api/client";
import { useCreateKey } from "@/components/settings/queries";
import { useAgentNames } from "@/components/shell/queries";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Code, CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Page, PageHeader } from "@/components/ui/page";
import { useUrlState } from "@/components/ui/use-url-state";
import { ApiError } from "@/lib/client";
import { FirstCall } from "./first-call";
import { usePublishStarter } from "./queries";
import { installCommand, runCommand, starterPolicy, starterProgram } from "./starter";
import { Step } from "./step";

export function ConnectAgent() {
  const [address, setAddress] = useUrlState({ agent: "" });
  // The name goes into code that is pasted into a terminal, so a link can't choose it freely.
  const agent = useAgentNames().find((name) => name === address.agent);
  const createKey = useCreateKey();
  const makeKey = (name: string) => createKey.mutate({ name, agents: [name] });
  const key = createKey.variables?.name === agent ? createKey.data?.key : undefined;
  const state = agent ? "open" : "later";

  return (
    <Page width="narrow" className="gap-7">
      <PageHeader
        title="Connect your agent"
        description="Put a Node.js program under a policy. It needs Node 20.19 or later."
      />
      <ol>
        <Step number={1} title="Name it" state={agent ? "done" : "open"}>
          {agent ? (
            <details className="text-muted">
              <summary className="touch-target">
                <Code>{agent}</Code> was given a starter policy in production.
              </summary>
              <CodeBlock code={starterPolicy(agent)} label="starter policy" className="mt-2.5 text-ink" />
            </details>
          ) : (
            <NameForm
              onPublished={(name) => {
                setAddress({ agent: name });
                makeKey(name);
              }}
            />
          )}
        </Step>
        <Step number={2} title="Install the runtime" state={state}>
          <p className="text-muted">In your project's folder. The package comes from this server.</p>
          <CodeBlock
            code={installCommand(location.origin + api.url("GET /api/v1/runtime/gatehouse-runtime.tgz"))}
            label="install command"
          />
        </Step>
        <Step number={3} title="Wrap your tool calls" state={state}>
          <p className="text-muted">
            Save this as <Code>agent.mjs</Code>.
          </p>
          {agent && <CodeBlock code={starterProgram(agent)} label="program" />}
        </Step>
        <Step number={4} title="Run it with its key" state={state}>
          {key ? (
            <>
              <p className="text-muted">Copy the key now. It is not shown again, and it acts only for this agent.</p>
              <CodeBlock code={runCommand(location.origin, key)} label="run command" />
            </>
          ) : (
            <>
              <p className="text-muted">A key is shown only once. If you no longer have it, create another.</p>
              <Button className="self-start" pending={createKey.isPending} onClick={() => agent && makeKey(agent)}>
                Create a key
              </Button>
              <ErrorCallout error={createKey.error} />
            </>
          )}
        </Step>
        {agent ? <FirstCall agent={agent} /> : <Step number={5} title="See the first call arrive" state="later" />}
      </ol>
    </Page>
  );
}

function NameForm({ onPublished }: { onPublished: (agent: string) => void }) {
  const publish = usePublishStarter();
  const { error } = publish;
  // The name is all that varies in the starter policy, so it is what any fault in that policy is about.
  const fault = error instanceof ApiError ? error.errors[0] : undefined;
  return (
    <Form
      className="max-w-sm items-start"
      onSubmit={(values) =>
        publish.mutate(textOf(values, "agent").trim(), { onSuccess: ({ agent }) => onPublished(agent) })
      }
    >
      <Field
        label="Agent name"
        hint={!error && "Letters, digits, dots, dashes and underscores."}
        error={fault?.message.replace(/^agent/, "The name") ?? error?.message}
        className="w-full"
      >
        <Input
          name="agent"
          required
          placeholder="my-agent"
          autoCapitalize="none"
          autoComplete="off"
          spellCheck={false}
        />
      </Field>
      <Button type="submit" variant="primary" pending={publish.isPending}>
        Publish a starter policy
      </Button>
    </Form>
  );
}
