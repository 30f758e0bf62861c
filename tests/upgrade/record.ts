// Stores what today's build writes, for every later one to open: npx tsx tests/upgrade/record.ts VERSION
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os, { tmpdir } from "node:os";
import { join } from "node:path";
import { actors } from "@/tests/support/actors";
import { sdkFile } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";
import { serverCommand, spawnServer, startServer } from "@/tests/support/server-process";
import { ADMIN_KEY, APPROVER, OFFLINE_FOR } from "./scene";

// The bundle cache notes the machine's name, which has no place in the repository.
os.hostname = () => "recorder";
syncBuiltinESMExports();

const folder = join(import.meta.dirname, "formats", process.argv[2]);
const GATEHOUSE_DATA = mkdtempSync(join(tmpdir(), "gatehouse-record-"));
const server = await startServer({ pages: false, env: { GATEHOUSE_DATA, GATEHOUSE_ADMIN_KEY: ADMIN_KEY } });
const { admin, publish, person, runtimeKey } = actors(server.url, ADMIN_KEY);
const { connect } = await import(sdkFile);

await publish(shopPolicy("shop"), { message: "First" });
await publish(shopPolicy("shop", { offline_for: OFFLINE_FOR }), { message: "Second" });
const approver = await person(["approver"], { email: APPROVER });
const { key } = await runtimeKey(["shop"]);
const gatehouse = await connect({ url: server.url, key, state: join(folder, "state"), name: "Recorder" });

const done = gatehouse.task({ agent: "shop", requestId: "done", input: "Refund order A-1" });
const answer = ({ approvalId: id }) =>
  approver.client("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { decision: "approve" } });
await done.call("refund", { amount: 200 }, () => "refunded", { onWaiting: answer });
await done.finish({ output: "Refunded." });
await gatehouse.flush();

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "log.jsonl"), await (await admin.raw("GET /api/v1/audit/export")).text());
writeFileSync(join(folder, "runtime-key"), key);
await server.stop();

await gatehouse.task({ agent: "shop", requestId: "spooled" }).call("get_order", { order: "A-2" }, () => "found");
await gatehouse.close();
console.log(
  (await spawnServer([...serverCommand, "backup", join(folder, "backup")], { GATEHOUSE_DATA }).exited).output,
);
rmSync(GATEHOUSE_DATA, { recursive: true });
