import { Requires } from "@/components/api/viewer";
import { FatigueView } from "@/components/inbox/fatigue/fatigue-view";

export const metadata = { title: "Approval fatigue" };

export default function Page() {
  return (
    <Requires permission="monitoring.read">
      <FatigueView />
    </Requires>
  );
}
