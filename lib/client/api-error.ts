import type { FieldError, ProblemCode, ProblemDetails } from "@/lib/contracts/problem";

/** The API refused, or could not be reached (`status` 0, `code` "unreachable"). */
export class ApiError extends Error {
  override name = "ApiError";
  readonly status: number;
  readonly code: ProblemCode | "unreachable";
  readonly errors: FieldError[];

  constructor(
    problem: Pick<ProblemDetails, "status" | "detail" | "errors"> & { code: ProblemCode | "unreachable" },
    options?: ErrorOptions,
  ) {
    super(problem.detail, options);
    this.status = problem.status;
    this.code = problem.code;
    this.errors = problem.errors ?? [];
  }

  /** Whether the same request may succeed later. */
  get isTemporary(): boolean {
    return this.code === "unreachable" || this.status === 429 || this.status >= 500;
  }
}
