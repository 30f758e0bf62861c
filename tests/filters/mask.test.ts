import { inspect } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileFilters, maskForLog, maskSecrets } from "@/lib/filters";
import { PERSONAL_FILTERS } from "@/lib/filters/names";
import { githubToken, privateKey } from "./texts";

const SECRET = "[REDACTED:secret]";
const seeded = { seed: 20270102, numRuns: 1000 };

test("masks values and keys, names their paths, and leaves the original as it was", () => {
  const make = () => ({
    users: [{ phone: 13800138000 }],
    "a@mail.example": 1,
    "b@mail.example": 2,
    password: "$ecret",
  });
  const value = make();
  expect(maskForLog(value)).toEqual({
    value: { users: [{ phone: "[REDACTED:phone]" }], "[REDACTED:email]": 1, "[REDACTED:email]#3": 2, password: SECRET },
    masked: ["users.0.phone", "[REDACTED:email]", "[REDACTED:email]#3", "password"],
  });
  expect(value).toEqual(make());
});

test("takes a value's name from an option, a pair or a name field", () => {
  const value = {
    argv: ["--password", "abc"],
    headers: [["x-api-key", "abcdefg"]],
    env: { name: "DB_PASS", value: "abc" },
  };
  expect(maskSecrets(value).masked).toEqual(["argv.1", "headers.0.1", "env.value"]);
});

test("gives back the same object when it is clean", () => {
  const value = {
    input_tokens: 1234567,
    token: "USDC",
    password: { type: "string" },
    order_id: 13800138000,
    host: "10.0.0.1",
  };
  expect(maskForLog(value).masked).toEqual([]);
  expect(maskForLog(value).value).toBe(value);
});

test("an approver sees personal data but no secret", () => {
  expect(maskSecrets({ to: "a@mail.example", body: githubToken }).value).toEqual({
    to: "a@mail.example",
    body: SECRET,
  });
});

test("a __proto__ key stays a key, and deep nesting is cut rather than thrown on", () => {
  expect(JSON.stringify(maskForLog(JSON.parse(`{"__proto__":"${githubToken}"}`)).value)).toBe(
    `{"__proto__":"${SECRET}"}`,
  );
  const deep = JSON.parse(`${"[".repeat(5000)}"${githubToken}"${"]".repeat(5000)}`);
  expect(JSON.stringify(maskForLog(deep).value)).toMatch(/^\[+"\[REDACTED:unreadable\]"\]+$/);
});

const SENSITIVE = [
  githubToken,
  privateKey,
  "a.b@mail.example",
  "13800138000",
  "11010519491231002X",
  "DE89370400440532013000",
];
const piece = fc.oneof(
  fc.constantFrom(
    ...SENSITIVE,
    "password=",
    "token: ",
    '"',
    "://u:",
    "@",
    " ",
    "\\n",
    "１",
    "\u200b",
    "phone ",
    "5550132",
  ),
  fc.string({ maxLength: 6 }),
);
const messy = fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(""));

test("masking twice is masking once", () => {
  const values = fc.oneof(
    messy,
    fc.dictionary(fc.oneof(messy, fc.constantFrom("password", "cookie", "api_key")), messy),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(values, (value) => {
      expect(maskForLog(maskForLog(value).value).masked).toEqual([]);
    }),
    seeded,
  );
});

test("data set off from any text reaches neither the value nor a hit", () => {
  const filters = compileFilters({ in: { redact: [...PERSONAL_FILTERS] } });
  const noise = fc.string({ unit: "binary", maxLength: 30 });
  const gap = fc.constantFrom("\n", "，", "见", ' "');
  fc.assert(
    fc.property(noise, gap, fc.constantFrom(...SENSITIVE), noise, (before, gap, data, after) => {
      const value = { text: [before, data, after].join(gap) };
      const middle = data.slice(data.length / 2 - 4, data.length / 2 + 4);
      expect(inspect([maskForLog(value), filters.inbound(value)], { depth: null })).not.toContain(middle);
    }),
    seeded,
  );
});

test("identifiers, hashes, times and decimals are never masked", () => {
  const hash = fc.string({ unit: fc.constantFrom(..."0123456789abcdef"), minLength: 40, maxLength: 64 });
  const time = fc.date({ min: new Date("2001-09-10"), max: new Date("2033-01-01"), noInvalidDate: true });
  const decimal = fc.double({ noNaN: true, noInteger: true }).map(String);
  fc.assert(
    fc.property(fc.uuid(), hash, time, decimal, (uuid, hash, time, decimal) => {
      expect(maskForLog([uuid, hash, time.getTime(), time.toISOString(), decimal]).masked).toEqual([]);
    }),
    { ...seeded, numRuns: 5000 },
  );
});
