import { ScanSearch } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { reviewPath } from "./paths";
import { useReviews } from "./queries";

/** Leads from a request's timeline to its review: one that waits, if there is one. */
export function ReviewLink({ requestId }: { requestId: string }) {
  const reviews = useReviews({ request_id: requestId }).data ?? [];
  const waiting = reviews.find(({ status }) => status === "pending");
  const review = waiting ?? reviews[0];
  if (!review) return null;
  return (
    <ButtonLink href={reviewPath(review.id)} variant={waiting ? "primary" : "secondary"}>
      <ScanSearch /> {waiting ? "Review the work" : "See the review"}
    </ButtonLink>
  );
}
