import { Requires } from "@/components/api/viewer";
import { ReviewView } from "@/components/reviews/review-view";

export const metadata = { title: "Review" };

export default async function ReviewPage({ params }: { params: Promise<{ id: string }> }) {
  const id = decodeURIComponent((await params).id);
  return (
    <Requires permission="requests.read">
      <ReviewView key={id} id={id} />
    </Requires>
  );
}
