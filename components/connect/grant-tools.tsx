import { useCatalogue } from "@/components/catalogue/queries";
import { ButtonLink } from "@/components/ui/button";
import { plural } from "@/components/ui/format";

export function GrantTools({ agent }: { agent: string }) {
  const waiting = useCatalogue().data?.items.filter((tool) => tool.waiting).length ?? 0;
  return (
    <>
      <p className="text-muted">
        Start the client. The gateway reports its server's tools, all denied. Accept them, grant some and publish. A
        granted tool may read in the server's folder, and asks before it writes there.
      </p>
      <div className="flex flex-wrap gap-2">
        <ButtonLink href="/tools?tab=review" variant={waiting > 0 ? "primary" : "secondary"}>
          {waiting > 0 ? `Review ${plural(waiting, "tool")}` : "Review the tools"}
        </ButtonLink>
        <ButtonLink href={`/matrix?${new URLSearchParams({ agents: agent })}`}>Grant in the matrix</ButtonLink>
      </div>
    </>
  );
}
