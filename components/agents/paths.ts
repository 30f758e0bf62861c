import { agentPath } from "@/components/shell/paths";

export const PAGE_DEFAULTS = { env: "production", tab: "policy", version: "", review: "" };

/** An agent's page in an environment, such as `{ env: "staging", review: "draft" }`. */
export function studioPath(agent: string, state: Partial<typeof PAGE_DEFAULTS> = {}): string {
  const changed = Object.entries(state).filter(([key, value]) => value !== Reflect.get(PAGE_DEFAULTS, key));
  return `${agentPath(agent)}${changed.length > 0 ? `?${new URLSearchParams(changed)}` : ""}`;
}
