import { Requires } from "@/components/api/viewer";
import { Overview } from "@/components/overview/overview";

export const metadata = { title: "Overview" };

export default function Page() {
  return (
    <Requires permission="overview.read">
      <Overview />
    </Requires>
  );
}
