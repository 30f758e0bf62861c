const takes = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

/** One tool at each tier, and a refund whose tier follows its amount. */
export function shopPolicy(agent, overrides = {}) {
  return {
    agent,
    tools: {
      get_order: { input: takes({ order: { type: "string" } }), tier: "low" },
      send_email: { input: takes({ to: { type: "string" }, text: { type: "string" } }), tier: "medium" },
      close_account: { input: takes({ customer: { type: "string" } }), tier: "high" },
      drop_database: { input: takes({}), tier: "deny" },
      refund: {
        input: takes({ amount: { type: "number" } }),
        require: { amount: { above: 0 } },
        rules: [
          { when: { amount: { max: 50 } }, tier: "low" },
          { when: { amount: { above: 50, max: 500 } }, tier: "medium" },
          { id: "large-refund", when: { amount: { above: 500 } }, tier: "high" },
        ],
      },
    },
    ...overrides,
  };
}
