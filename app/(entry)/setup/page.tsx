import { SetupForm } from "@/components/sign-in/setup-form";

export const metadata = { title: "Set up" };

export default function Page() {
  return <SetupForm />;
}
