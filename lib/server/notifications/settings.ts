import ipaddr from "ipaddr.js";
import * as z from "zod";
import { perServer } from "@/lib/server/platform/per-server";

const range = z.union(
  [z.cidrv4(), z.cidrv6(), z.ipv4().transform((ip) => `${ip}/32`), z.ipv6().transform((ip) => `${ip}/128`)],
  {
    error: "must be IP addresses or ranges with commas between, such as 10.0.0.5,192.168.1.0/24",
  },
);

export const notificationVariables = z.object({
  GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(range.transform((text) => ipaddr.parseCIDR(text))))
    .default([]),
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
