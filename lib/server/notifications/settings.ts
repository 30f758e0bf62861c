import * as z from "zod";
import { addressRanges } from "@/lib/server/platform/address-ranges";
import { perServer } from "@/lib/server/platform/per-server";

export const notificationVariables = z.object({
  GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: addressRanges,
  GATEHOUSE_SMTP_WITHOUT_TLS: z.stringbool("must be true or false").default(false),
});

/** What only the operator may allow, and no admin in the console. */
export const operatorSettings = perServer(() => {
  const given = Object.keys(notificationVariables.shape).map((name) => [name, process.env[name]?.trim() || undefined]);
  const variables = notificationVariables.parse(Object.fromEntries(given));
  return {
    privateRanges: variables.GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES,
    smtpWithoutTls: variables.GATEHOUSE_SMTP_WITHOUT_TLS,
  };
});
