import type { Topic } from "@/lib/contracts/changes";
import type { Bus } from "./bus";

/** Remembers what `load` found until one of the topics fires. Misses are not kept, so strangers can't fill it. */
export function liveCache<Value>(
  bus: Bus,
  topics: readonly Topic[],
  load: (key: string) => Promise<Value>,
  mostKept = 100_000,
): (key: string) => Promise<Value> {
  const entries = new Map<string, Promise<Value>>();
  bus.subscribe(topics, () => entries.clear());

  return (key) => {
    if (!bus.isListening()) return load(key);
    const known = entries.get(key);
    if (known) return known;
    const loading = load(key);
    const forget = () => entries.get(key) === loading && entries.delete(key);
    if (entries.size >= mostKept) entries.clear();
    entries.set(key, loading);
    loading.then((value) => value === undefined && forget(), forget);
    return loading;
  };
}
