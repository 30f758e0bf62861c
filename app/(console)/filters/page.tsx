import { Requires } from "@/components/api/viewer";
import { FiltersPage } from "@/components/filters/filters-page";

export const metadata = { title: "Filters" };

export default function Page() {
  return (
    <Requires permission="audit.read">
      <FiltersPage />
    </Requires>
  );
}
