import { InvitationForm } from "@/components/sign-in/invitation-form";

export const metadata = { title: "Join" };

export default function Page() {
  return <InvitationForm />;
}
