import { Requires } from "@/components/api/viewer";
import { Passkeys } from "@/components/inbox/passkeys/passkeys";

export const metadata = { title: "Passkeys" };

export default function Page() {
  return (
    <Requires permission="approvals.decide">
      <Passkeys />
    </Requires>
  );
}
