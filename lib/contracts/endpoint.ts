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
  /** Absent for 204, and for a `rawResponse`. */
  response?: z.ZodType;
  /** The media type of an answer that is not JSON. */
  rawResponse?: string;
  status?: 201 | 202;
}

/** Keyed by method and path, as in `"GET /api/v1/agents/{name}"`. */
export type Endpoints = Record<`${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`, Endpoint>;
