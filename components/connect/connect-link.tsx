import { Plug } from "lucide-react";
import { useCan } from "@/components/api/viewer";
import { ButtonLink } from "@/components/ui/button";
import type { WayName } from "./ways";

export function ConnectLink({ way }: { way?: WayName }) {
  return (
    useCan("keys.manage") && (
      <ButtonLink href={way ? `/connect?way=${way}` : "/connect"}>
        <Plug /> Connect your agent
      </ButtonLink>
    )
  );
}
