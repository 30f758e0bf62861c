"use client";

import { api } from "@/components/api/client";
import { useCreateKey } from "@/components/settings/queries";
import { agentPath } from "@/components/shell/paths";
import { useAgentNames } from "@/components/shell/queries";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Code, CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { Page, PageHeader } from "@/components/ui/page";
import { Segmented } from "@/components/ui/segmented";
import { useUrlState } from "@/components/ui/use-url-state";
import { ApiError } from "@/lib/client";
import { FirstCall } from "./first-call";
import { usePublishStarter } from "./queries";
import { INSTALL_IN_HOME, installCommand } from "./starter";
import { Step } from "./step";
import { WAYS, type WayName, type WayStep } from "./ways";

const WAY_NAMES = Object.keys(WAYS) as WayName[];

export function ConnectAgent() {
  const [address, setAddress] = useUrlState({ agent: "", way: "sdk" });
  const wayName = WAY_NAMES.find((name) => name === address.way) ?? "sdk";
  const way = WAYS[wayName];
  // The name goes into code that is pasted into a terminal, so a link can't choose it freely.
  const agent = useAgentNames().find((name) => name === address.agent);
  const createKey = useCreateKey();
  const makeKey = (name: string) => createKey.mutate({ name, agents: [name] });
  const key = createKey.variables?.name === agent ? createKey.data?.key : undefined;
  const state = agent ? "open" : "later";

  return (
    <Page width="narrow" className="gap-7">
      <PageHeader title="Connect your agent" description={`${way.description} It needs Node 20.19 or later.`} />
      <Segmented
        label="What to connect"
        className="self-start"
        value={wayName}
        disabled={Boolean(agent)}
        onChange={(way) => setAddress({ way })}
        options={WAY_NAMES.map((value) => ({ value, label: WAYS[value].label }))}
      />
      <ol>
        <Step number={1} title="Name it" state={agent ? "done" : "open"}>
          {agent ? (
            <p className="text-muted">
              <Code>{agent}</Code> was given{" "}
              <Link href={agentPath(agent)} className="link">
                a starter policy
              </Link>{" "}
              in production.
            </p>
          ) : (
            <NameForm
              policyOf={way.policy}
              onPublished={(name) => {
                setAddress({ agent: name });
                makeKey(name);
              }}
            />
          )}
        </Step>
        <Step number={2} title="Install the runtime" state={state}>
          <p className="text-muted">
            {!way.isGlobal && "In your project's folder. "}The package comes from this server.
          </p>
          <CodeBlock
            code={installCommand(location.origin + api.url("GET /api/v1/runtime/gatehouse-runtime.tgz"), way.isGlobal)}
            label="install command"
          />
          {way.isGlobal && (
            <>
              <p className="text-muted">
                If npm answers <Code>EACCES</Code>, install it in your home folder, and start the client from that
                shell.
              </p>
              <CodeBlock code={INSTALL_IN_HOME} label="command for a home folder" />
            </>
          )}
        </Step>
        {way.steps.map(({ title, text, Body, code }: WayStep, index) => (
          <Step key={title} number={3 + index} title={title} state={state}>
            {text && (key || !code?.holdsKey) && <p className="text-muted">{text}</p>}
            {Body && agent && <Body agent={agent} />}
            {code?.holdsKey && (
              <p className="text-muted">
                {key
                  ? "Copy the key now. It is not shown again, and it acts only for this agent."
                  : `The ${code.label} holds a key, which is shown only once. Create another to see it again.`}
              </p>
            )}
            {code?.holdsKey && !key ? (
              <>
                <Button className="self-start" pending={createKey.isPending} onClick={() => agent && makeKey(agent)}>
                  Create a key
                </Button>
                <ErrorCallout error={createKey.error} />
              </>
            ) : (
              code &&
              agent && <CodeBlock code={code.of({ agent, url: location.origin, key: key ?? "" })} label={code.label} />
            )}
          </Step>
        ))}
        {agent ? <FirstCall agent={agent} /> : <Step number={5} title="See the first call arrive" state="later" />}
      </ol>
    </Page>
  );
}

function NameForm({
  policyOf,
  onPublished,
}: {
  policyOf: (agent: string) => Promise<string>;
  onPublished: (agent: string) => void;
}) {
  const publish = usePublishStarter(policyOf);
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
