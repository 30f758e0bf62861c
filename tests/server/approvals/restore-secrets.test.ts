import { expect, test } from "vitest";
import { maskSecrets } from "@/lib/filters";
import { restoreSecrets } from "@/lib/server/approvals/restore-secrets";

const [ONE, TWO] = ["a1B2c3D4e5F6", "z9Y8x7W6v5U4"].map((part) => `ghp_${part.repeat(3)}`);

/** The approver makes the change on the masked copy. */
const afterEdit = (real, change) => restoreSecrets(real, change(structuredClone(maskSecrets(real).value)));

test.each([
  ["another field", { token: ONE, amount: 9 }, (args) => ({ ...args, amount: 5 })],
  [
    "text around a secret",
    { command: `deploy ${ONE} --all` },
    ({ command }) => ({ command: `${command.replace("--all", "web")} -n` }),
  ],
  ["text around two", { text: `a ${ONE} b ${TWO} c` }, ({ text }) => ({ text: `${text} d` })],
  [
    "a removed item",
    {
      to: [
        { id: 1, key: ONE },
        { id: 2, key: TWO },
      ],
    },
    ({ to }) => ({ to: to.slice(1) }),
  ],
  [
    "swapped items",
    {
      to: [
        { id: 1, key: ONE },
        { id: 2, key: TWO },
      ],
    },
    ({ to }) => ({ to: to.toReversed() }),
  ],
  ["a field of an item", { to: [{ id: 1, key: ONE }] }, ({ to }) => ({ to: [{ ...to[0], id: 3 }] })],
  ["a secret as a key", { [ONE]: 1, amount: 9 }, (args) => ({ ...args, amount: 5 })],
  ["a removed secret", { text: `see ${ONE}` }, () => ({ text: "see the vault" })],
])("an edit of %s has the result that it would have had on the real arguments", (_, real, change) => {
  expect(afterEdit(real, change)).toEqual(change(real));
});

test.each([
  ["moves a secret to another field", { token: ONE, text: "" }, ({ token }) => ({ token, text: token })],
  ["repeats a secret", { text: ONE }, ({ text }) => ({ text: `${text} ${text}` })],
  ["drops one of two that look alike", { keys: [ONE, TWO] }, ({ keys }) => ({ keys: keys.slice(1) })],
  [
    "changes what stands between two",
    { text: `a ${ONE} b ${TWO}` },
    ({ text }) => ({ text: text.replace(" b ", " c ") }),
  ],
  [
    "takes away the label that hides it",
    { env: { name: "DB_PASSWORD", value: "hunter2-x81k" } },
    ({ env }) => ({ env: { ...env, name: "COLOUR" } }),
  ],
])("an edit that %s is refused", (_, real, change) => {
  expect(() => afterEdit(real, change)).toThrow(/hidden secret/);
});
