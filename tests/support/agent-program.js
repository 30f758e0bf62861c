// A host program on the built SDK, told what to do by its parent. Its tools only say that they ran.
const { connect } = await import(process.argv[2]);
const gatehouse = await connect();
const tasks = new Map();

const actions = {
  start({ plan, ...options }) {
    const task = gatehouse.task(options);
    if (plan) task.plan(plan);
    tasks.set(task.requestId, task);
    return task.requestId;
  },
  call({ requestId, tool, args, reason }) {
    const run = (given) => {
      process.send({ ran: { tool, args: given } });
      return { done: true };
    };
    return tasks.get(requestId).call(tool, args, run, { reason });
  },
  finish: ({ requestId, output }) => tasks.get(requestId).finish({ output }),
  flush: () => gatehouse.flush(),
};

process.on("message", async ({ id, action, options }) => {
  try {
    process.send({ id, result: await actions[action](options) });
  } catch (error) {
    process.send({ id, refused: error.code ?? "crashed", reason: error.message });
  }
});
process.on("disconnect", () => gatehouse.close());
process.send({ ready: true });
