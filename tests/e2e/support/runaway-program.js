// A host program on the built SDK whose agent loops, eight calls at a time. It tells its parent what it runs into.
const { connect } = await import(process.argv[2]);
const gatehouse = await connect({ name: "runaway process" });
const task = gatehouse.task({ agent: "shop", requestId: "runaway", user: "looping", input: "Check the order." });
const bystander = gatehouse.task({ agent: "shop", user: "bystander" });
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let running = 0;
let together = 0;
async function tool() {
  together = Math.max(together, ++running);
  await pause(5);
  running--;
}

const outcome = (call) =>
  call.then(
    () => "ran",
    (error) => error.decision?.rule ?? error.message,
  );
const read = (who, run = tool) => outcome(who.call("get_order", { order: "A1" }, run));

let isCalm = false;
let bystanderGot = await read(bystander, () => {});
setInterval(async () => {
  bystanderGot = await read(bystander, () => {});
}, 1500);
process.on("message", () => {
  isCalm = true;
});
process.on("disconnect", () => process.exit());
for (;;) {
  together = 0;
  const reads = await Promise.all(Array.from({ length: isCalm ? 2 : 8 }, () => read(task)));
  const refund = await outcome(task.call("refund", { amount: 5 }, tool));
  process.send({ together, read: reads[0], refund, bystander: bystanderGot });
  await pause(isCalm ? 1500 : 100);
}
