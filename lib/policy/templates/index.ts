import { writeInline } from "@/lib/policy/editing/write";
import { ANALYST } from "./analyst";
import { CODING } from "./coding";
import { DEPENDENCY_AUDIT } from "./dependency-audit";
import { SUPPORT } from "./support";

export interface Template {
  readonly id: string;
  readonly title: string;
  readonly description: string;
  /** The policy, as commented YAML with tests of its own. */
  source(agent: string): string;
}

function template(id: string, title: string, description: string, body: string): Template {
  const source = (agent: string) => `agent: ${writeInline(agent)}\ndescription: ${description}\n${body}`;
  return { id, title, description, source };
}

export const CODING_TEMPLATE = template(
  "coding",
  "Coding agent",
  "Edits, tests and commits inside its workspace, and asks before it pushes",
  CODING,
);

export const TEMPLATES: readonly Template[] = [
  CODING_TEMPLATE,
  template("support", "Support agent", "Answers order questions, and refunds small amounts by itself", SUPPORT),
  template("analyst", "Read-only analyst", "Reads and searches the workspace, and changes nothing", ANALYST),
  template(
    "dependency-audit",
    "Dependency audit",
    "Scans a project's dependencies and writes one report",
    DEPENDENCY_AUDIT,
  ),
];
