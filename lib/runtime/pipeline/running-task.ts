import type { Caller } from "@/lib/contracts/controls";
import type { FilterHit } from "@/lib/filters";
import type { AuditEvent } from "@/lib/ledger/event";
import { isoNow } from "@/lib/ledger/iso-now";
import { prepareForLog } from "@/lib/ledger/prepare";
import type { CallContext } from "@/lib/policy/decision";
import { messageOf } from "@/lib/runtime/errors";
import { encodeShared } from "@/lib/runtime/spool/journal";
import type { Session } from "./session";
import type { TaskState, Usage } from "./types";

export type EventFields = Omit<AuditEvent, "time" | keyof Caller | "parent_request_id" | "task_id">;

/** One task as the pipeline's steps see it. */
export class RunningTask {
  readonly caller: Caller;
  /** Set once the task may make no more calls. */
  ended: "finished" | "cancelled" | undefined;
  /** What cancelling the task must interrupt. Cheaper than listening to a signal on every call. */
  readonly interrupts = new Set<(reason: unknown) => void>();
  readonly #shared: Buffer;

  constructor(
    readonly session: Session,
    readonly state: TaskState,
  ) {
    const { agent, user, context, requestId } = state;
    this.caller = { agent, user, tenant: context.tenant, runtime: session.id, request_id: requestId };
    this.#shared = encodeShared({ ...this.caller, parent_request_id: state.parentRequestId, task_id: state.taskId });
  }

  /** Throws when the event could not be kept. It takes over the object that it is given. */
  record(fields: EventFields): void {
    const event = fields as AuditEvent;
    event.time = isoNow();
    event.step ??= ++this.state.step;
    this.session.journal.append(prepareForLog(event), this.#shared);
  }

  /** For what has happened already, which failing to record can't undo. The log shows a gap. */
  recordIfAble(fields: EventFields): void {
    try {
      this.record(fields);
    } catch (error) {
      this.session.warn(`An event could not be recorded: ${messageOf(error)}`);
    }
  }

  recordHits(direction: "in" | "out", hits: FilterHit[], about: Omit<EventFields, "type">): void {
    for (const hit of hits) {
      this.recordIfAble({
        type: "filter",
        ...about,
        rule: hit.filter,
        status: hit.action,
        detail: { direction, ...hit },
      });
    }
  }

  /** Returns the figures that were usable. */
  spend(usage: Usage): Usage {
    const spent: Usage = {};
    for (const name of ["tokens", "cost", "networkBytes"] as const) {
      const amount = measure(usage[name]);
      if (amount === undefined) continue;
      spent[name] = amount;
      this.state[name] += amount;
    }
    return spent;
  }
}

/** A figure that the log accepts. Model providers report NaN or null when they don't know. */
export function measure(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && Number.isFinite(value) ? value : undefined;
}

/** The user and the tenant have fields of their own. */
export function loggedContext({ user: _user, tenant: _tenant, ...rest }: CallContext): CallContext | undefined {
  return Object.keys(rest).length > 0 ? rest : undefined;
}
