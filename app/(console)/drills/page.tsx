import { Requires } from "@/components/api/viewer";
import { DrillsPage } from "@/components/drills/drills-page";

export const metadata = { title: "Drills" };

export default function Page() {
  return (
    <Requires permission="agents.read">
      <DrillsPage />
    </Requires>
  );
}
