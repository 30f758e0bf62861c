import { Requires } from "@/components/api/viewer";
import { People } from "@/components/settings/people";

export const metadata = { title: "People" };

export default function Page() {
  return (
    <Requires permission="people.manage">
      <People />
    </Requires>
  );
}
