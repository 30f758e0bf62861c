import { Requires } from "@/components/api/viewer";
import { ConnectAgent } from "@/components/connect/connect-agent";

export const metadata = { title: "Connect your agent" };

export default function Page() {
  return (
    <Requires permission="keys.manage">
      <ConnectAgent />
    </Requires>
  );
}
