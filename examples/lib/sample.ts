import { parseArgs } from "node:util";
import { connect, RefusedError, type Task } from "gatehouse";

/** The samples act for this user, so that whoever runs them may also approve their high-risk calls. */
const DEMO_USER = "demo-user";

interface Sample {
  agent: string;
  input: string;
  user?: string;
  context?: Record<string, string>;
  /** Stands in for the model: it makes the calls, and gives the final answer. */
  script(task: Task): Promise<string>;
}

/** Runs one task, connecting by `GATEHOUSE_URL` and `GATEHOUSE_KEY`. */
export async function runSample({ agent, input, user = DEMO_USER, context, script }: Sample): Promise<void> {
  const { values: flags } = parseArgs({
    options: { "request-id": { type: "string" }, "until-stdin-ends": { type: "boolean" } },
  });
  const gatehouse = await connect({ state: false });
  const task = gatehouse.task({ agent, requestId: flags["request-id"], user, input, context });
  // The server that started this program holds its standard input open for as long as it lives.
  if (flags["until-stdin-ends"])
    process.stdin
      .resume()
      .unref()
      .once("end", () => process.exit());

  const output = await script(task);
  await task.finish({ output });
  await gatehouse.close();
  console.log(output);
}

/** A model is told why a call was refused, and carries on without it. */
export async function orRefusal<Result>(call: Promise<Result>): Promise<Result | RefusedError> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof RefusedError) return error;
    throw error;
  }
}
