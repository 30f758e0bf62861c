import { Compass } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export const metadata = { title: "Not found" };

export default function NotFound() {
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState
        icon={Compass}
        titleAs="h1"
        title="There is no such page"
        actions={<ButtonLink href="/">Go to the overview</ButtonLink>}
      >
        The address may be mistyped, or cut short.
      </EmptyState>
    </main>
  );
}
