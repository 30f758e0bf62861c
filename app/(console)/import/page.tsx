import { Requires } from "@/components/api/viewer";
import { ImportView } from "@/components/import/import-view";

export const metadata = { title: "Import" };

export default function Page() {
  return (
    <Requires permission="agents.write">
      <ImportView />
    </Requires>
  );
}
