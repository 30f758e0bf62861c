import type * as z from "zod";
import type { Permission } from "./roles";

/** Who may call: anyone, any signed-in person, a runtime's key, or a person with that permission. */
export type Access = "public" | "person" | "runtime" | Permission;

export interface Endpoint {
  summary: string;
  description?: string;
  access: Access;
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Rewrites the body's text before it is parsed. */
  beforeParse?(json: string): string;
  /** Media types of a body that the handler reads by itself. */
  rawBody?: string[];
  /** 1 MB unless set. */
  maxBodyBytes?: number;
  /** One for every 20 bytes of the limit unless set. */
  maxBodyValues?: number;
  /** The handler cuts or denies what is nested too deeply, and logs it, so the body is not refused for that. */
  takesAnyDepth?: true;
  /** Absent for 204, and for a `rawResponse`. */
  response?: z.ZodType;
  /** The media type of an answer that is not JSON. */
  rawResponse?: string;
  status?: 201 | 202;
}

/** Keyed by method and path, as in `"GET /api/v1/agents/{name}"`. */
export type Endpoints = Record<`${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`, Endpoint>;

export interface BodyLimits {
  bytes: number;
  /** Every string, number, list and object counts, so this bounds each list and record too. */
  values: number;
  depth: number;
}

/** Checked before a body is parsed. Parsing and validating cost by the value, and a value can be two bytes. */
export function bodyLimits({
  maxBodyBytes: bytes = 1_000_000,
  maxBodyValues,
  takesAnyDepth,
}: Partial<Endpoint>): BodyLimits {
  return { bytes, values: maxBodyValues ?? bytes / 20, depth: takesAnyDepth ? Infinity : 128 };
}
