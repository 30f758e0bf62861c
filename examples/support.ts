import { RefusedError } from "gatehouse";
import { orRefusal, runSample } from "./lib/sample";

const tenant = "acme";
const order = {
  id: "A-1042",
  status: "delivered",
  // The policy's `returns` keeps this from the model.
  customer_email: "customer@example.com",
  items: [
    { name: "Desk lamp", price: 189 },
    { name: "Shipping", price: 12 },
  ],
};

await runSample({
  agent: "sample-support",
  input: "The lamp in order A-1042 arrived broken. Please refund it, and the shipping too.",
  context: { tenant },
  async script(task) {
    task.plan([
      { tool: "crm/get_order", reason: "See what was paid" },
      { tool: "crm/refund", reason: "Refund the shipping" },
      { tool: "crm/refund", reason: "Refund the lamp" },
    ]);
    const getOrder = (args: { order: string; tenant: string }, reason: string) =>
      orRefusal(task.call("crm/get_order", args, () => order, { reason }));
    const refund = (amount: number, reason: string) =>
      orRefusal(
        task.call("crm/refund", { order: order.id, amount, tenant }, (args) => ({ refunded: args.amount }), { reason }),
      );

    await getOrder({ order: order.id, tenant }, "I need the prices.");
    await getOrder({ order: "G-7", tenant: "globex" }, "Another shop may have had the same fault.");
    const refunds = [
      await refund(12, "Shipping is refunded when goods arrive broken."),
      await refund(189, "The customer's photo shows a cracked shade."),
    ];
    return refunds
      .map((answer) =>
        answer instanceof RefusedError ? `One refund was not made: ${answer.reason}` : `Refunded ${answer.refunded}.`,
      )
      .join(" ");
  },
});
