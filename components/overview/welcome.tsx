import { FlaskConical, type LucideIcon, Plug } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Page } from "@/components/ui/page";
import { TierBadge, tierLooks } from "@/components/ui/tier-badge";
import { TIERS } from "@/lib/policy/decision";
import { RunSamplesButton } from "./run-samples-button";

export function Welcome() {
  return (
    <Page width="narrow" className="gap-6 max-md:pt-8 md:gap-8 md:pt-[12dvh]">
      <header>
        <h1 className="font-semibold text-2xl tracking-tight">Welcome to Gatehouse</h1>
        <p className="mt-2 text-base text-muted">The model decides what to try. You decide what may happen.</p>
      </header>
      <div className="grid gap-4 md:grid-cols-2">
        <Start icon={FlaskConical} title="See it work" action={<RunSamplesButton variant="primary" size="lg" />}>
          Three scripted agents handle refunds, audit dependencies and run operations, in a demo environment of their
          own. Some of their calls will wait for you.
        </Start>
        <Start
          icon={Plug}
          title="Govern your own"
          action={
            <ButtonLink href="/connect" size="lg">
              Connect your agent
            </ButtonLink>
          }
        >
          Get a starter policy, a key and a few lines of code, then watch your first call arrive.
        </Start>
      </div>
      <section>
        <h2 className="font-medium">A policy gives every tool call one of four tiers</h2>
        <dl className="mt-3 grid grid-cols-2 gap-4 border-t pt-4 md:grid-cols-4">
          {TIERS.map((tier) => (
            <div key={tier}>
              <dt>
                <TierBadge tier={tier} />
              </dt>
              <dd className="mt-1.5 text-muted">{tierLooks[tier].meaning}</dd>
            </div>
          ))}
        </dl>
      </section>
    </Page>
  );
}

function Start({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action: ReactNode;
  children: ReactNode;
}) {
  return (
    <Card className="flex flex-col rounded-xl p-5">
      <h2 className="flex items-center gap-2.5 font-semibold text-base">
        <Icon className="size-8 rounded-lg bg-accent-soft p-2 text-accent" />
        {title}
      </h2>
      <p className="mt-3 mb-5 flex-1 text-muted">{children}</p>
      {action}
    </Card>
  );
}
