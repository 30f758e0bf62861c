import * as z from "zod";
import { TIERS } from "@/lib/policy/decision";
import { DURATION, SIZE } from "@/lib/policy/duration";

export const tier = z.enum(TIERS);

export const duration = z.string().regex(DURATION, "must be a duration such as 30s, 15m, 24h or 7d");

export const size = z.union([z.int().positive(), z.string().regex(SIZE, "must be a size such as 64KB or 1MB")]);

export const name = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u,
    "must be up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit",
  );

export const toolName = z
  .string()
  .regex(/^[^\s*\p{C}]{1,200}$/u, "must be a tool's exact name: up to 200 characters, with no * or space");

export const argumentPath = z.string().regex(/^[^.]+(\.[^.]+)*$/, "must be an argument path such as order.total");

/** A string that `parse` accepts; what it throws says why not. */
export function parsedBy(parse: (text: string) => unknown) {
  return z.string().superRefine((text, context) => {
    try {
      parse(text);
    } catch (error) {
      context.addIssue({ code: "custom", message: `is not valid: ${(error as Error).message}` });
    }
  });
}
