import { Requires } from "@/components/api/viewer";
import { Catalogue } from "@/components/catalogue/catalogue";

export const metadata = { title: "Tools" };

export default function Page() {
  return (
    <Requires permission="agents.read">
      <Catalogue />
    </Requires>
  );
}
