import { Requires } from "@/components/api/viewer";
import { ReviewList } from "@/components/reviews/review-list";

export const metadata = { title: "Reviews" };

export default function Page() {
  return (
    <Requires permission="requests.read">
      <ReviewList />
    </Requires>
  );
}
