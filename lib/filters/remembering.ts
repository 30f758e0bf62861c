/** Keys repeat from call to call, so what is worked out for a short one is kept, within a bound. */
export function remembering<T>(compute: (key: string) => T) {
  const known = new Map<string, { result: T }>();
  return (key: string) => {
    if (key.length > 100) return compute(key);
    let entry = known.get(key);
    if (!entry) {
      if (known.size >= 4096) known.clear();
      entry = { result: compute(key) };
      known.set(key, entry);
    }
    return entry.result;
  };
}
