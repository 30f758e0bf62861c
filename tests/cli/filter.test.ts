import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { githubToken } from "@/tests/filters/texts";
import { build, cliFile, root } from "@/tests/support/built";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const POLICY = `
agent: support
tools:
  send:
    input: { type: object, properties: { to: { type: string }, body: { type: string } } }
    tier: low
    returns: [id]
filters:
  out: { redact: [email], block: [card], exempt: [{ tool: send, argument: to }] }
`;

beforeAll(() => build("runtime"));

function filter(input, ...options) {
  const file = join(temporaryFolder(), "policy.yaml");
  writeFileSync(file, POLICY);
  return spawnSync(process.execPath, [cliFile, "filter", file, ...options], {
    cwd: root,
    input,
    encoding: "utf8",
  });
}

test("changes nothing but what it finds, and lists the hits apart", () => {
  const { status, stdout, stderr } = filter(`\ufeff请发到a@mail.example\r\n${githubToken}`, "--out");
  expect([status, stdout]).toEqual([0, "\ufeff请发到[REDACTED:email]\r\n[REDACTED:secret]"]);
  expect(stderr).toContain("secret: redact:");
  expect(stderr).not.toContain(githubToken);
});

test("prints nothing of what is blocked", () => {
  expect(filter("4111 1111 1111 1111", "--out")).toMatchObject({ status: 1, stdout: "" });
});

test("applies a tool's exemptions and returns", () => {
  const sent = filter('{"to":"a@mail.example","body":"b@mail.example"}', "--out", "--tool", "send");
  expect(JSON.parse(sent.stdout)).toEqual({ to: "a@mail.example", body: "[REDACTED:email]" });
  const returned = filter('{"id":1,"cost":2}', "--in", "--tool", "send", "--json");
  expect(JSON.parse(returned.stdout)).toEqual({ value: '{"id":1}', hits: [], flagged: false });
});

test("refuses a missing direction, and text that it could not read", () => {
  expect(filter("").status).toBe(2);
  expect(filter(Buffer.from(`\ufeff${githubToken}`, "utf16le"), "--in")).toMatchObject({ status: 1, stdout: "" });
  expect(filter(Buffer.from(githubToken, "utf16le"), "--in").stdout).toBe("[REDACTED:secret]\0");
});
