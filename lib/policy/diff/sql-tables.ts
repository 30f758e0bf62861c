import { RANK } from "@/lib/policy/decision";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { VERDICT_WORDS } from "@/lib/policy/inquiry";
import { own } from "@/lib/policy/json";
import type { SqlTables } from "@/lib/policy/schema/sql-tables";
import { type Changes, directionOf, keysOf } from "./change";

const DOING = { read: "Reading", write: "Writing" };

export function* sqlTableChanges(before: SqlTables | undefined, after: SqlTables | undefined): Changes {
  for (const name of keysOf(before, after)) {
    const [old, current] = [own(before, name), own(after, name)];
    const isFunction = name.endsWith("()");
    for (const access of ["read", "write"] as const) {
      const [was, is] = [old?.[access] ?? "deny", current?.[access] ?? "deny"];
      // A function's `write` stands in for its `read`, so taking one away can loosen it.
      const isSwap = isFunction && old && current && Boolean(old.write) !== Boolean(current.write);
      if (was === is && !(isSwap && access === "write")) continue;
      const what = isFunction ? `Calling ${name} to ${access}` : `${DOING[access]} the table ${name}`;
      const direction = isSwap ? "mixed" : directionOf(RANK[is] < RANK[was], RANK[is] > RANK[was]);
      yield { direction, text: `${what} ${VERDICT_WORDS[is]}.`, path: ["tables", name, access] };
    }
    if (!current || sameValue(old?.columns, current.columns)) continue;
    const exceeds = (some?: string[], others?: string[]) =>
      others !== undefined && (some?.some((column) => !others.includes(column)) ?? true);
    yield {
      direction: directionOf(exceeds(current.columns, old?.columns), exceeds(old?.columns, current.columns)),
      text: `Of ${name}, ${current.columns ? `only ${current.columns.join(", ")}` : "every column"} may be used.`,
      path: ["tables", name, "columns"],
    };
  }
}
