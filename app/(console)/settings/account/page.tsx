import { PersonalTokens } from "@/components/settings/personal-tokens";
import { Profile } from "@/components/settings/profile";

export const metadata = { title: "Account" };

export default function Page() {
  return (
    <>
      <Profile />
      <PersonalTokens />
    </>
  );
}
