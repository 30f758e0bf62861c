import { ApiError } from "@/lib/client";

/** Sorts a refusal into messages for the named fields, and `rest` for whatever belongs beside none of them. */
export function fieldErrors<Name extends string>(error: unknown, ...names: Name[]) {
  const fields: Partial<Record<Name, string>> = {};
  const problems = error instanceof ApiError ? error.errors : [];
  let allPlaced = problems.length > 0;
  for (const { path, message, remedy } of problems) {
    const name = names.find((candidate) => path === candidate || path.startsWith(`${candidate}.`));
    if (name) fields[name] ??= [message.charAt(0).toUpperCase() + message.slice(1), remedy].filter(Boolean).join(" ");
    else allPlaced = false;
  }
  return { fields, rest: allPlaced ? undefined : error };
}
