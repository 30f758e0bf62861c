"use client";

import { useSearchParams } from "next/navigation";

/**
 * Keeps filters and selections in the address; a value at its default is left out.
 * `push` adds a step that Back undoes. The address changes a moment after the call, so a
 * text box should take `defaultValue`, not `value`.
 */
export function useUrlState<Key extends string>(defaults: Record<Key, string>) {
  const search = useSearchParams();
  const values = { ...defaults };
  for (const key in defaults) values[key] = search.get(key) ?? defaults[key];

  function set(changes: Partial<Record<Key, string>>, { push = false } = {}) {
    const url = new URL(location.href);
    for (const key in changes) {
      const value = changes[key];
      if (value === undefined || value === defaults[key]) url.searchParams.delete(key);
      else url.searchParams.set(key, value);
    }
    history[push ? "pushState" : "replaceState"](null, "", url);
  }

  return [values, set] as const;
}
