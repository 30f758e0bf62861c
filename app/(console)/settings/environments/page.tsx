import { Environments } from "@/components/agents/settings/environments";
import { Requires } from "@/components/api/viewer";

export const metadata = { title: "Environments" };

export default function Page() {
  return (
    <Requires permission="settings.manage">
      <Environments />
    </Requires>
  );
}
