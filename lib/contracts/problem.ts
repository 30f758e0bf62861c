export const PROBLEM_STATUS = {
  invalid_request: 400,
  unauthenticated: 401,
  key_revoked: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unsupported_media_type: 415,
  invalid_policy: 422,
  tests_failed: 422,
  justification_required: 422,
  unprocessable: 422,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** One thing that is wrong: a field of the request, or a line of a policy. */
export interface FieldError {
  path: string;
  message: string;
  remedy?: string;
  line?: number;
  column?: number;
}

/** RFC 9457. */
export interface ProblemDetails {
  type: string;
  title: string;
  status: number;
  code: ProblemCode;
  detail: string;
  errors?: FieldError[];
}
