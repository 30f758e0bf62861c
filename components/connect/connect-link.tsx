import { Plug } from "lucide-react";
import { useCan } from "@/components/api/viewer";
import { ButtonLink } from "@/components/ui/button";

export function ConnectLink() {
  return (
    useCan("keys.manage") && (
      <ButtonLink href="/connect">
        <Plug /> Connect your agent
      </ButtonLink>
    )
  );
}
