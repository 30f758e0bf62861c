import { randomUUID } from "node:crypto";
import type { Policy } from "@/lib/policy/compile";
import { type CallContext, type Decision, decisionAt } from "@/lib/policy/decision";
import type { Disk } from "@/lib/policy/disk";
import { listingOf } from "@/lib/policy/entry";
import { Inquiry } from "@/lib/policy/inquiry";
import type { Layer } from "@/lib/policy/layer";
import { type Access, judgePath } from "@/lib/policy/paths/judge";
import { CONTROL, type Place, parseFolder, ROOT, resolvePosix, textOf } from "@/lib/policy/paths/place";
import { Site } from "@/lib/policy/paths/site";
import { PathTable } from "@/lib/policy/paths/table";
import { type Facts, tighteningLayers } from "@/lib/policy/tighten";
import { localDisk } from "@/lib/runtime/disk";
import { RefusedError, refusal } from "@/lib/runtime/errors";
import type { EventFields, RunningTask } from "@/lib/runtime/pipeline/running-task";
import type { Permit } from "@/lib/runtime/pipeline/types";

/** The call that a guard works for. An MCP server's sandbox has only a name. */
export type Occasion = Pick<Permit, "tool"> & Partial<Pick<Permit, "callId" | "step">>;

/** What one call may touch: the policy, the guardrails and the task's scope, asked about real files and hosts. */
export class Reach {
  readonly policy: Policy;
  readonly facts: Facts;
  readonly layers: readonly Layer[];
  readonly context: CallContext;
  readonly site: Site;
  readonly #overwrite: PathTable;

  constructor(
    readonly task: RunningTask,
    readonly occasion: Occasion,
    context?: CallContext,
  ) {
    const { state, session } = task;
    const agent = session.source.agent(state.agent);
    if (typeof agent === "string") throw refusal("unavailable", agent);
    const { workspace, overwrite } = agent.policy.document;
    this.policy = agent.policy;
    this.facts = { guardrails: session.source.held?.agents.guardrails, taskType: state.type, scope: state.scope };
    this.layers = [...this.policy.layers, ...tighteningLayers(this.policy, this.facts)];
    this.context = { ...state.context, ...context, user: state.context.user, tenant: state.context.tenant };
    this.site = new Site(workspace === undefined ? undefined : parseFolder(workspace), this.context, localDisk);
    this.#overwrite = new PathTable(listingOf({ low: overwrite }, "overwrite", true));
  }

  get settings() {
    return this.policy.document.sandbox ?? {};
  }

  /** The same, under the policy that is in force now. */
  renewed(): Reach {
    return new Reach(this.task, this.occasion, this.context);
  }

  /** Where a call's path leads at this moment. */
  locate(text: string): string {
    this.site.readings(text, this.site.cwd);
    const [, inHome] = /^~(\/.*|)$/s.exec(text) ?? [];
    const start = textOf((inHome === undefined ? this.site.cwd : this.site.home) ?? ROOT);
    return localDisk.realPath(text.startsWith("/") ? text : `${start}/${inHome ?? text}`);
  }

  /** A disk on which a call's path leads to `real`, whatever its links have come to say. */
  pinnedTo(real: string): Disk {
    const workspace = this.site.workspace && textOf(this.site.workspace);
    return { realPath: (path) => (path === workspace ? localDisk.realPath(path) : real) };
  }

  /** What the tables say of a path that has no links in it. */
  decide(access: Access, real: string): Decision {
    if (CONTROL.test(real)) return decisionAt("deny", "The file's name holds a control character.");
    const inquiry = new Inquiry(this.layers, this.site.workspace, this.context, this.pinnedTo(real), undefined);
    judgePath(inquiry, access, textOf(this.#places(real)[0]), ROOT);
    return inquiry.decision as Decision;
  }

  /** Whether reading it is `low`. Words no reason, as it is asked of every file in a workspace. */
  isReadable(real: string): boolean {
    const [named, place] = this.#places(real);
    const passes = ({ read }: Layer) =>
      !read?.lookUp(named, this.site)?.rank && (named === place || !read?.restrictionOn(place, this.site));
    return !CONTROL.test(real) && this.layers.every(passes);
  }

  /** Whether a pattern stricter than `low` names it, which says more than that nothing grants it. */
  isRestricted(access: Access, real: string): boolean {
    const names = (place: Place) => this.layers.some((layer) => layer[access]?.restrictionOn(place, this.site));
    return CONTROL.test(real) || this.#places(real).some(names);
  }

  mayReplace(real: string): boolean {
    return this.#overwrite.grantOf(this.#places(real)[0], this.site) !== undefined;
  }

  record(fields: EventFields): void {
    const { tool, callId, step } = this.occasion;
    this.task.record({ tool, call_id: callId, step, ...fields });
  }

  /** Puts what a guard stopped on the timeline, as a denial of its own, and gives the error to throw. */
  refuse(args: object, { reason, rule }: Pick<Decision, "reason" | "rule">): RefusedError {
    const decision = decisionAt("deny", reason, rule);
    const { tool, callId } = this.occasion;
    const detail = { during: callId };
    this.task.recordIfAble({ type: "decision", call_id: randomUUID(), tool, args, ...decision, detail });
    return new RefusedError("denied", decision);
  }

  #places(real: string): [named: Place, real: Place] {
    const place = resolvePosix(real.normalize("NFC"), ROOT);
    return [this.site.underWorkspaceName(place), place];
  }
}
