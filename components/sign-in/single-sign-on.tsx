import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { useSingleSignOn } from "./queries";

// The address carries only a code, so that a link can't put its own words on this page.
const REFUSALS = new Map([
  ["forbidden", "None of your groups has a role in Gatehouse, or an admin removed your account. Ask an admin."],
  ["conflict", "Your email has an account already, and the identity provider has not verified it. Use its password."],
  ["invalid_request", "The identity provider did not give your email address. Tell an admin."],
]);

export function SingleSignOn() {
  const start = useSingleSignOn();
  const code = new URLSearchParams(location.search).get("error");
  const refusal =
    code && new Error(REFUSALS.get(code) ?? "Single sign-on did not finish. Try again, or tell an admin.");
  return (
    <>
      <ErrorCallout error={start.error ?? refusal} />
      <Button size="lg" pending={start.isPending || start.isSuccess} onClick={() => start.mutate()}>
        Continue with single sign-on
      </Button>
      <p className="text-center text-muted text-xs">or use a password</p>
    </>
  );
}
