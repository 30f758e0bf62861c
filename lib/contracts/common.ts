import * as z from "zod";

export const DEFAULT_ENVIRONMENT = "production";

export const timestamp = z.iso.datetime();

export const agentName = z
  .string()
  .max(100)
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u, "must be letters, digits, dots, dashes and underscores");

export const environmentName = z
  .string()
  .max(40)
  .regex(/^[a-z0-9][a-z0-9-]*$/, "must be lower-case letters, digits and dashes");

/** What a person typed. PostgreSQL can store neither NUL nor half a surrogate pair. */
export function typedText(maxLength: number) {
  return z
    .string()
    .trim()
    .max(maxLength)
    .refine((text) => !text.includes("\0") && text.isWellFormed(), "must not hold NUL or broken Unicode");
}

export const idParams = z.object({ id: z.uuid() });

const NEXT = "The `next` of the page before.";

export function cursor(form: RegExp) {
  return z.string().regex(form, "must be the `next` of the page before").optional().describe(NEXT);
}

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(100),
  after: z.uuid("must be the `next` of the page before").optional().describe(NEXT),
});

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const signed = z.object({
  payload: z.string(),
  signature: z.string(),
  certificate: z.object({ root_key: z.string(), signing_key: z.string(), signature: z.string() }),
});
