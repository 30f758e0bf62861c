export type Commit<Item> = (items: Item[]) => Promise<void>;

/** A group this large is worth a commit of its own, which the database works on while the next group gathers. */
const LARGE_GROUP = 24;

/**
 * What arrives during one commit goes into the next, so many callers share one sync to disk. Each lane runs one commit
 * at a time, and those after the first are used only for large groups.
 */
export function groupCommit<Item>(...lanes: Commit<Item>[]): Commit<Item> {
  const busy = new Set<Commit<Item>>();
  let gathering: { items: Item[]; committed: Promise<void>; settle: (commit: Promise<void>) => void } | undefined;

  function startIfDue(): void {
    if (!gathering || (busy.size > 0 && gathering.items.length < LARGE_GROUP)) return;
    const lane = lanes.find((candidate) => !busy.has(candidate));
    if (!lane) return;
    const { items, settle } = gathering;
    gathering = undefined;
    busy.add(lane);
    settle(
      lane(items).finally(() => {
        busy.delete(lane);
        startIfDue();
      }),
    );
  }

  return (items) => {
    if (!gathering) {
      let settle!: (commit: Promise<void>) => void;
      const committed = new Promise<void>((resolve) => {
        settle = resolve;
      });
      gathering = { items: [], committed, settle };
      // By then, the other requests that were waiting to be read have joined.
      setImmediate(startIfDue);
    }
    const { items: group, committed } = gathering;
    for (const item of items) group.push(item);
    if (group.length >= LARGE_GROUP) startIfDue();
    return committed;
  };
}
