import { Requires } from "@/components/api/viewer";
import { RuntimesPage } from "@/components/monitoring/runtimes";

export const metadata = { title: "Runtimes" };

export default function Page() {
  return (
    <Requires permission="monitoring.read">
      <RuntimesPage />
    </Requires>
  );
}
