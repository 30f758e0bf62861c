import type { Change } from "@/lib/server/platform/change";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";
import type { Row } from "./approval-record";

type AgentTool = Pick<Row, "environment" | "agent" | "tool">;

const PREFIX = "asked ";
const nameOf = ({ environment, agent, tool }: AgentTool) => `${PREFIX}${environment} ${agent} ${tool}`;

const askedTools = perServer(({ bus, db }) => {
  const names = new Set<string>();
  let loading: Promise<void> | undefined;
  bus.subscribe(["approvals"], (subject) => {
    if (subject === undefined) loading = undefined;
    else if (subject.startsWith(PREFIX)) names.add(subject);
  });

  async function load() {
    try {
      const where = { status: { notIn: ["expired", "withdrawn", "void"] } };
      for (const row of await db.approval.groupBy({ by: ["environment", "agent", "tool"], where }))
        names.add(nameOf(row));
    } catch (error) {
      loading = undefined;
      throw error;
    }
  }

  return async (tool: AgentTool): Promise<boolean> => {
    if (!bus.isListening()) return true;
    loading ??= load();
    await loading;
    return names.has(nameOf(tool));
  };
});

/** Known from memory, so that calls of a tool that never went to an approver read nothing from the database. */
export const wasEverAsked = (services: Services, tool: AgentTool) => askedTools(services)(tool);

/** Every replica learns this as a request opens, well before anyone can have answered it. */
export const announceAsked = (change: Change, tool: AgentTool) => change.announce("approvals", nameOf(tool));
