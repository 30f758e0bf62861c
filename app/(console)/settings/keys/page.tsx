import { Requires } from "@/components/api/viewer";
import { RuntimeKeys } from "@/components/settings/runtime-keys";

export const metadata = { title: "Runtime keys" };

export default function Page() {
  return (
    <Requires permission="keys.manage">
      <RuntimeKeys />
    </Requires>
  );
}
