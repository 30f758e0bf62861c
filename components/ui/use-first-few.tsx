import { useState } from "react";
import { Button } from "./button";
import { formatNumber } from "./format";

/** The start of a long list, and the button that shows more of it. */
export function useFirstFew<Item>(items: Item[], first: number, step = first) {
  const [most, setMost] = useState(first);
  const more = items.length > most && (
    <div className="border-t p-2 text-center">
      <Button variant="ghost" onClick={() => setMost(most + step)}>
        Show more ({formatNumber(items.length - most)} left)
      </Button>
    </div>
  );
  return [items.slice(0, most), more] as const;
}
