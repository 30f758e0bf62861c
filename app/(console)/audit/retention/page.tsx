import { Retention } from "@/components/audit/retention";

export const metadata = { title: "Retention" };

export default function RetentionPage() {
  return <Retention />;
}
