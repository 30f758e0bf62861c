import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verifyExport } from "@/lib/ledger/verify-export";
import { notes, writerFor } from "@/tests/server/audit/support";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { gatehouse } from "./support";

const api = useApi();
const cwd = mkdtempSync(join(tmpdir(), "gatehouse-test-"));
const text = (file) => readFileSync(join(cwd, file), "utf8");
const exportLog = (...words) =>
  gatehouse(["export-log", ...words], { cwd, env: { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: ADMIN_KEY } });
const verify = (words, env = {}) => gatehouse(["verify", ...words], { cwd, env });
let writer;

beforeAll(async () => {
  writer = await writerFor(api);
  await writer.push(...notes(4), { text: 'ends a line\u2028 or not,"event":{}' });
  await exportLog("--checkpoint", "-o", "kept.json");
  await exportLog("-o", "whole.jsonl");
  writeFileSync(join(cwd, "request.jsonl"), (await exportLog("--request", writer.request_id)).stdout);
});
afterAll(() => rmSync(cwd, { recursive: true }));

test("it says what it could not check until it is given something from outside", async () => {
  expect(await verify(["request.jsonl"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Intact: 5 events.*Not checked: Who signed it/s),
  });
  const trusted = { status: 0, stdout: expect.not.stringContaining("Not checked") };
  expect(await verify(["request.jsonl", "--fingerprint", api.services.signer.fingerprint])).toMatchObject(trusted);
  expect(await verify(["request.jsonl"], { GATEHOUSE_KEY: writer.key })).toMatchObject(trusted);
  expect(await verify(["whole.jsonl", "--checkpoint", "kept.json"])).toMatchObject(trusted);
  const foreign = await verify(["whole.jsonl", "--json", "--fingerprint", "0".repeat(32)]);
  expect([foreign.status, JSON.parse(foreign.stdout).faults[0].message]).toEqual([
    1,
    expect.stringMatching(/another Gatehouse/),
  ]);
});

test("a file saved with a byte order mark and CRLF verifies, and an edit is named", async () => {
  writeFileSync(join(cwd, "saved.jsonl"), `\uFEFF${text("request.jsonl").replaceAll("\n", "\r\n")}\r\n`);
  expect((await verify(["saved.jsonl"])).status).toBe(0);
  writeFileSync(join(cwd, "edited.jsonl"), text("request.jsonl").replace("note 2", "note X"));
  expect(await verify(["edited.jsonl"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${writer.stream}:2: altered`),
  });
});

test("what is not an export, and a request that does not exist, get a clear error", async () => {
  await exportLog("--format", "csv", "-o", "log.csv");
  expect(await verify(["log.csv"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/CSV can't be verified/),
  });
  expect(await verify(["absent.jsonl"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/absent\.jsonl/) });
  expect(await exportLog("--request", "nothing", "-o", "none.jsonl")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/nothing/),
  });
  expect(existsSync(join(cwd, "none.jsonl"))).toBe(false);
});

test.each(["request.jsonl", "whole.jsonl"])(
  "no line of %s can be removed, doubled, moved or edited unseen",
  async (file) => {
    const lines = text(file).trim().split("\n");
    const { fingerprint } = api.services.signer;
    const firstFault = (changed) =>
      verifyExport(changed, { fingerprint }).then(
        ({ faults }) => faults[0]?.kind,
        () => "unreadable",
      );
    for (const [at, line] of lines.entries()) {
      const edits = [
        lines.toSpliced(at, 1),
        lines.toSpliced(at, 0, line),
        lines.slice(0, at),
        lines.with(at, line.replace(/\d/, "9$&")),
        lines.with(at, line.replace(/}$/, ',"note":"approved"}')),
        ...(at > 0 ? [lines.toSpliced(at - 1, 2, line, lines[at - 1])] : []),
      ];
      for (const [number, edit] of edits.entries())
        expect(await firstFault(edit), `line ${at}, edit ${number}`).toBeDefined();
    }
    const at = lines.findIndex((line) => line.includes("note 2"));
    expect(await firstFault(lines.toSpliced(at, 1))).toBe("removed");
    expect(await firstFault(lines.toSpliced(at, 2, lines[at + 1], lines[at]))).toBe("reordered");
  },
);
