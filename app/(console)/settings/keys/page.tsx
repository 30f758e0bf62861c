import { Requires } from "@/components/api/viewer";
import { RuntimeKeys } from "@/components/settings/runtime-keys";
import { SigningKey } from "@/components/settings/signing-key";

export const metadata = { title: "Runtime keys" };

export default function Page() {
  return (
    <Requires permission="keys.manage">
      <RuntimeKeys />
      <SigningKey />
    </Requires>
  );
}
