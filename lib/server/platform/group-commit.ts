/** What arrives during one commit goes into the next, so many callers share one sync to disk. */
export function groupCommit<Item>(commit: (items: Item[]) => Promise<void>): (items: Item[]) => Promise<void> {
  let previous: Promise<unknown> = Promise.resolve();
  let gathering: { items: Item[]; committed: Promise<void> } | undefined;

  return (items) => {
    if (!gathering) {
      const group: Item[] = [];
      const committed = previous.then(() => {
        gathering = undefined;
        return commit(group);
      });
      gathering = { items: group, committed };
      previous = committed.catch(() => {});
    }
    for (const item of items) gathering.items.push(item);
    return gathering.committed;
  };
}
