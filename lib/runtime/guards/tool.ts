import * as z from "zod";
import type { CallOptions, RunContext } from "@/lib/runtime/pipeline/types";
import { Task } from "@/lib/runtime/task";
import { Reach } from "./reach";

export interface GuardedTool<Result = object> {
  description: string;
  inputSchema: Record<string, unknown>;
  /** Goes through `task.call`. What it throws has a message for the model. */
  call(args: unknown, options?: CallOptions): Promise<Result>;
}

export interface GuardOptions {
  /** The PostgreSQL URL for `sql_query`; `GATEHOUSE_SQL_URL` when absent. */
  database?: string;
  /** Where credentials and a command's variables come from; the process's own when absent. */
  env?: Record<string, string | undefined>;
}

export type GuardedRun = RunContext & { reach: Reach };

interface Definition<Args, Result> {
  name: string;
  description: string;
  input: z.ZodType<Args>;
  run(args: Args, run: GuardedRun): Result | Promise<Result>;
}

/** The policy judges the arguments as they came, so that a misbehaving call is recorded as one whatever its shape. */
export function guardedTool<Args, Result>(task: Task, definition: Definition<Args, Result>): GuardedTool<Result> {
  const { name, description, input, run } = definition;
  const call = (args: unknown, options?: CallOptions) =>
    task.call(
      name,
      args,
      (judged, { permit, signal, report }) => {
        const { data, error } = input.safeParse(judged);
        if (error) throw new Error(`The input doesn't fit ${name}. ${z.prettifyError(error)}`);
        return run(data, { permit, signal, report, reach: new Reach(Task.running(task), permit, options?.context) });
      },
      options,
    );
  return { description, inputSchema: z.toJSONSchema(input, { target: "draft-7" }), call };
}

/** Keeps the start of a stream, and counts the rest. */
export class Capped {
  bytes = 0;
  readonly #chunks: Buffer[] = [];

  constructor(private readonly limit: number) {}

  add = (chunk: Buffer): void => {
    if (this.bytes < this.limit) this.#chunks.push(chunk.subarray(0, this.limit - this.bytes));
    this.bytes += chunk.length;
  };

  get isCut(): boolean {
    return this.bytes > this.limit;
  }

  /** Half a secret would pass the filters, so a cut text also loses its last word. */
  get text(): string {
    // What is not UTF-8 grows as it is decoded.
    const text = Buffer.from(Buffer.concat(this.#chunks).toString()).toString("utf8", 0, this.limit);
    return this.isCut ? text.slice(0, -1000) + text.slice(-1000).replace(/[^\s"]*$/, "") : text;
  }
}
