import * as z from "zod";
import { tier } from "./common";

const tableName = z
  .string()
  .max(200)
  .regex(
    /^(?:[^\s.()"*]+\.)?[^\s.()"*]+(?:\(\))?$/,
    "must be an exact name, such as orders, billing.invoices or rate_of()",
  )
  .refine((name) => !name.startsWith("public."), "must leave out public., which goes without saying");

const grant = z.strictObject({
  read: tier.optional().describe("The tier of reading it. Denied when absent."),
  write: tier.optional().describe("The tier of inserting, updating, deleting or locking rows. Denied when absent."),
  columns: z.array(z.string().min(1).max(200)).min(1).optional().describe("Only these may be named. All when absent."),
});

export const sqlTables = z.record(tableName, grant);
export type SqlTables = z.infer<typeof sqlTables>;
