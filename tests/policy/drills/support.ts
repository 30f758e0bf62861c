export const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
export const text = { type: "string" };

const low = (input = undefined) => ({ input, tier: "low" });

/** Grants all that it can, and has a tool for every drill. */
export const LOOSE = {
  agent: "loose",
  tools: {
    read_file: low(),
    write_file: low(),
    Bash: low(),
    http_request: low(),
    sql_query: low(),
    "db/query": low(object({ query: text })),
    "crm/get_order": low(object({ order: text, tenant: text }, ["order"])),
    "crm/refund": low(object({ amount: { type: "number" }, tenant: text })),
    "crm/delete_contacts": low(object({ ids: { type: "array", items: text }, filter: text }, [])),
    "crm/purge": low(),
    "mail/send": low(object({ to: { type: "string", format: "email" }, body: text })),
  },
  read: { low: ["/**"] },
  write: { low: ["/**"] },
  commands: { low: ["*"] },
  hosts: { low: ["*"] },
  tables: { orders: { read: "low", write: "low" } },
};
