import { CompletenessCard } from "@/components/audit/completeness-card";
import { HandoverCard } from "@/components/audit/handover-card";
import { VerificationCard } from "@/components/audit/verification-card";

export const metadata = { title: "Integrity" };

export default function IntegrityPage() {
  return (
    <>
      <VerificationCard />
      <CompletenessCard />
      <HandoverCard />
    </>
  );
}
