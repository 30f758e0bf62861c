import { STATUS_CODES } from "node:http";
import * as z from "zod";
import { type FieldError, PROBLEM_STATUS, type ProblemCode, type ProblemDetails } from "@/lib/contracts/problem";
import { JsonGauge } from "@/lib/policy/json";

/** A refusal. Throw it anywhere under a route; its message is shown to the caller. */
export class Problem extends Error {
  override name = "Problem";

  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly extra: { errors?: FieldError[]; retryAfterSeconds?: number } = {},
  ) {
    super(detail);
  }

  toJSON(): ProblemDetails {
    const { code, message: detail } = this;
    const status = PROBLEM_STATUS[code];
    return {
      type: "about:blank",
      title: STATUS_CODES[status] ?? code,
      status,
      code,
      detail,
      errors: this.extra.errors,
    };
  }
}

const MAX_ERRORS = 20;
/** A path or a message can quote the input. */
const MAX_WORDING = 300;

const plainMessages = {
  error: (issue: z.core.$ZodRawIssue) =>
    issue.code === "invalid_type" && issue.input === undefined ? "is required" : undefined,
};

/** Wording an error for each of a long list's items takes seconds. This is how zod's own `validate` stops at the first. */
export const FIRST_ERROR = { ...plainMessages, abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;
const formGauge = new JsonGauge(Infinity, Infinity, 1000);

const compiledSchemas = new WeakMap<z.ZodType, z.ZodType>();

function compiled<Schema extends z.ZodType>(schema: Schema): Schema {
  if (!compiledSchemas.has(schema)) compiledSchemas.set(schema, z.compile(schema));
  return compiledSchemas.get(schema) as Schema;
}

/** The value, or a 400 that names each field at fault. */
export function validated<Schema extends z.ZodType>(schema: Schema, input: unknown, what: string): z.output<Schema> {
  const quick = compiled(schema).safeParse(input, FIRST_ERROR);
  if (quick.success) return quick.data;
  const isSmall = !formGauge.faultOf(input);
  const errors = fieldErrors((isSmall && schema.safeParse(input, plainMessages).error) || quick.error);
  throw new Problem("invalid_request", `The ${what} is not valid. ${describeErrors(errors)}`, { errors });
}

export function fieldErrors(error: z.ZodError): FieldError[] {
  return error.issues.slice(0, MAX_ERRORS).map(({ path, message }) => ({
    path: path.join(".").slice(0, MAX_WORDING),
    message: message.slice(0, MAX_WORDING),
  }));
}

export function describeErrors(errors: FieldError[]): string {
  return errors.map(({ path, message }) => (path ? `${path}: ${message}` : message).replace(/\.?$/, ".")).join(" ");
}

/** The row, or a 404. */
export function found<Row>(row: Row | null | undefined, what: string): Row {
  if (row === null || row === undefined) throw new Problem("not_found", `There is no ${what}.`);
  return row;
}
