import { useState } from "react";
import { CardNote } from "./card";
import { SearchInput } from "./input";
import { searchFor } from "./search";
import { useFirstFew } from "./use-first-few";
import { useUrlState } from "./use-url-state";

const READ_AT_A_GLANCE = 8;
const STEP = 100;

type Options<Item> = {
  /** What the items are, such as "agents". */
  of: string;
  textsOf: (item: Item) => (string | null | undefined)[];
  first?: number;
};

/** A list in a card: `search` goes above its rows and `rest` below. What is searched for is kept in the address. */
export function useSearchedList<Item>(items: Item[], { of, textsOf, first = 50 }: Options<Item>) {
  const [{ q }, set] = useUrlState({ q: "" });
  const finds = searchFor(q);
  const [shown, more] = useFirstFew(
    items.filter((item) => finds(...textsOf(item))),
    first,
    STEP,
  );
  // It stays on a page that opened with a search, or clearing it would take it from under the caret.
  const [wasSearched] = useState(q !== "");
  const search = (wasSearched || q || items.length > READ_AT_A_GLANCE) && (
    <div className="border-b px-4 py-2.5">
      <SearchInput
        aria-label={`Search ${of}`}
        placeholder={`Search ${of}`}
        className="md:max-w-xs"
        defaultValue={q}
        onChange={({ target }) => set({ q: target.value })}
      />
    </div>
  );
  return { shown, search, rest: shown.length > 0 ? more : <CardNote>No {of} match.</CardNote> };
}
