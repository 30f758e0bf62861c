import { Requires } from "@/components/api/viewer";
import { MatrixPage } from "@/components/matrix/matrix-page";

export const metadata = { title: "Matrix" };

export default function Page() {
  return (
    <Requires permission="agents.read">
      <MatrixPage />
    </Requires>
  );
}
