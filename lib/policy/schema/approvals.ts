import * as z from "zod";
import { duration } from "./common";

export const approvals = z.strictObject({
  expires_in: duration.optional().describe("How long a request waits for an answer. 24h when absent."),
});
