/**
 * Gives one object for each key, for as long as anything holds it. Agents draw their tools from one catalogue, so a large
 * fleet compiles to few distinct parts, and those stay in the processor's cache.
 */
export function sharing<Part extends object>(): (key: string, make: () => Part) => Part {
  const parts = new Map<string, WeakRef<Part>>();
  const forgetting = new FinalizationRegistry<string>((key) => parts.get(key)?.deref() ?? parts.delete(key));
  return (key, make) => {
    const known = parts.get(key)?.deref();
    if (known) return known;
    const part = make();
    parts.set(key, new WeakRef(part));
    forgetting.register(part, key);
    return part;
  };
}
