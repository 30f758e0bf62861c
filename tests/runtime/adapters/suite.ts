import { expect, test } from "vitest";
import { arrange, SECRET, takes } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";

const text = { type: "string" };

/** Each tool's policy, and what it returns when it runs. */
export const TOOLS = {
  look_up: {
    policy: {
      input: takes({ tenant: text }),
      require: { tenant: { equals_context: "tenant" } },
      tier: "low",
      returns: ["id", "note"],
    },
    result: { id: "A-1", note: `deployed with ${SECRET}`, home_address: "kept from the model" },
  },
  pay: {
    policy: {
      input: takes({ amount: { type: "number" } }),
      rules: [
        { when: { amount: { above: 0, max: 50 } }, tier: "low" },
        { when: { amount: { above: 50, max: 500 } }, tier: "medium" },
        { when: { amount: { above: 500 } }, tier: "high" },
      ],
    },
    result: { paid: true },
  },
  open_file: {
    policy: { input: takes({ path: text }), kinds: { path: "read" }, tier: "low" },
    result: { opened: true },
  },
  shell: {
    policy: { input: takes({ command: text }), kinds: { command: "command" }, tier: "low" },
    result: { exit: 0 },
  },
  visit: { policy: { input: takes({ url: text }), kinds: { url: "url" }, tier: "low" }, result: { visited: true } },
  wipe: { result: { wiped: true } },
};

const TABLES = {
  workspace: "/srv/suite",
  read: { low: ["**"], deny: ["**/*.secret"] },
  commands: { low: ["git log *"] },
  hosts: { low: ["*.docs.example"] },
};

const UNATTENDED = [
  ["pay", { amount: 50 }, "low"],
  ["pay", { amount: -5 }, "deny"],
  ["pay", { amount: "5" }, "deny"],
  ["pay", { amount: 5, force: true }, "deny"],
  ["wipe", {}, "deny"],
  ["look_up", { tenant: "globex" }, "deny"],
  ["open_file", { path: "docs/plan.md" }, "low"],
  ["open_file", { path: "docs/../keys/a.secret" }, "deny"],
  ["open_file", { path: ".env" }, "deny"],
  ["shell", { command: "git log -1" }, "low"],
  ["shell", { command: "git log; rm -rf src" }, "deny"],
  ["visit", { url: "https://api.docs.example/" }, "low"],
  ["visit", { url: "https://api.docs.example@elsewhere.example/" }, "deny"],
];

/**
 * The cases that every way of integrating must answer alike.
 *
 * `open({ scene, requestId, context })` puts `TOOLS` behind the adapter, for the agent, key and state folder of `scene`.
 * It gives `call(tool, args)`, which resolves to `{ ranWith, text }`: the arguments that the tool got, if it ran, and all
 * that the model is told. `prefix` is what the policy's tool names start with. `can` says what the host allows.
 */
export function testAdapter(open, { prefix = "", can: { edit = true, filterResults = true } = {} } = {}) {
  const api = useApi();

  async function start() {
    const granted = Object.entries(TOOLS).flatMap(([name, { policy }]) => (policy ? [[prefix + name, policy]] : []));
    const scene = await arrange(api, { ...TABLES, tools: Object.fromEntries(granted) });
    const requestId = `request-of-${scene.agent}`;
    const call = await open({ scene, requestId, context: { tenant: "acme" } });
    const decisions = async () => (await scene.events(requestId)).filter(({ type }) => type === "decision");
    return { scene, call, decisions };
  }

  test("allowed calls run, denied ones don't, the model is told why, and the log holds each", {
    timeout: 90_000,
  }, async () => {
    const { call, decisions } = await start();
    const answers = [];
    for (const [tool, args] of UNATTENDED) answers.push(await call(tool, args));

    expect(answers.map(({ ranWith }) => ranWith)).toEqual(
      UNATTENDED.map(([, args, tier]) => (tier === "low" ? args : undefined)),
    );
    await expect
      .poll(async () => (await decisions()).map(({ tool, tier }) => [tool, tier]), { timeout: 30_000 })
      .toEqual(UNATTENDED.map(([tool, , tier]) => [prefix + tool, tier]));
    for (const [index, { outcome, reason }] of (await decisions()).entries()) {
      if (outcome === "deny") expect(answers[index].text).toContain(reason);
    }
  });

  test("a call waits for approval, and a rejection brings the approver's note", { timeout: 90_000 }, async () => {
    const { scene, call } = await start();
    const approved = call("pay", { amount: 200 });
    await scene.answer(await scene.pending(), "approve");
    expect((await approved).ranWith).toEqual({ amount: 200 });

    const rejected = call("pay", { amount: 900 });
    const request = await scene.pending();
    expect(request.tier).toBe("high");
    await scene.answer(request, "reject", { justification: "The parcel was delivered after all." });
    expect(await rejected).toEqual({ ranWith: undefined, text: expect.stringContaining("delivered after all") });
  });

  test.runIf(edit)("an approver's edit is what runs, and the model is told", async () => {
    const { scene, call } = await start();
    const edited = call("pay", { amount: 400 });
    await scene.answer(await scene.pending(), "approve", { args: { amount: 123 } });
    expect(await edited).toEqual({ ranWith: { amount: 123 }, text: expect.stringMatching(/approver changed.*123/s) });
  });

  test.runIf(filterResults)("the model gets only the granted fields of a result, without secrets", async () => {
    const { call } = await start();
    const { text } = await call("look_up", { tenant: "acme" });
    expect(text).toContain("A-1");
    expect(text).not.toContain(SECRET);
    expect(text).not.toContain("kept from the model");
  });
}

/** For adapters in this process: `converse(task, run, tool, args)` has a model make one call, and gives what it is told. */
export function inProcess(converse) {
  return async ({ scene, requestId, context }) => {
    const { task } = await scene.start({ requestId, context });
    return async (tool, args) => {
      let ranWith;
      const run = (name) => async (given) => {
        ranWith = given;
        return TOOLS[name].result;
      };
      const text = await converse(task, run, tool, args);
      return { ranWith, text };
    };
  };
}

export const ANY_OBJECT = { type: "object", properties: {}, required: [], additionalProperties: true };
