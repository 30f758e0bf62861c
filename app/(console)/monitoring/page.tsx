import { Requires } from "@/components/api/viewer";
import { Monitoring } from "@/components/monitoring/monitoring";

export const metadata = { title: "Monitoring" };

export default function Page() {
  return (
    <Requires permission="monitoring.read">
      <Monitoring />
    </Requires>
  );
}
