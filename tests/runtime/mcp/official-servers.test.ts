import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { arrange, until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { inRequest, jsonFile, LOW, logged, official, overStdio, REVISIONS, textIn } from "./support";

const api = useApi();
const everything = ["--server", "all", "--", process.execPath, official("server-everything")];

async function files(policy = {}) {
  const folder = realpathSync(temporaryFolder());
  for (const name of ["docs/deep", "vault"]) mkdirSync(join(folder, name), { recursive: true });
  const contents = {
    "docs/plan.md": "The plan.",
    ".env": "HIDDEN=1",
    "docs/.env": "HIDDEN=2",
    "vault/a.txt": "HIDDEN=3",
  };
  for (const [name, text] of Object.entries(contents)) writeFileSync(join(folder, name), text);
  const names = "read_text_file read_multiple_files write_file move_file search_files directory_tree".split(" ");
  const scene = await arrange(api, {
    tools: Object.fromEntries(names.map((name) => [`files/${name}`, { tier: "low" }])),
    read: { low: ["**"], deny: ["**/.env", "vault/*.txt"] },
    write: { low: ["vault/**", "moved/**"], medium: ["docs/**"] },
    ...policy,
  });
  const client = await overStdio(scene, [
    "--server",
    "files",
    "--",
    process.execPath,
    official("server-filesystem"),
    folder,
  ]);
  return { scene, folder, client, names };
}

test("filesystem: a read works, .env is denied, a write waits and runs once, and the timeline shows it", async () => {
  const { scene, folder, client, names } = await files();
  const call = inRequest(client, scene.agent);
  expect((await client.names()).sort()).toEqual(names.sort());
  expect(textIn(await call("read_text_file", { path: "docs/plan.md" }))).toBe("The plan.");
  expect(await call("read_text_file", { path: join(folder, ".env") })).toMatchObject({ isError: true });

  const file = join(folder, "docs/new.md");
  const writing = call("write_file", { path: file, content: "Written." });
  const request = await scene.pending();
  expect([request.tool, existsSync(file)]).toEqual(["files/write_file", false]);
  await scene.answer(request, "approve");
  expect((await writing).isError).toBeUndefined();
  expect(readFileSync(file, "utf8")).toBe("Written.");

  const results = await logged(scene, scene.agent, "result", 2);
  expect(results.map(({ tool, status }) => [tool, status])).toEqual([
    ["files/read_text_file", "ok"],
    ["files/write_file", "ok"],
  ]);
  const events = await scene.events(scene.agent);
  expect(events.flatMap(({ type, outcome }) => (type === "decision" ? outcome : []))).toEqual([
    "allow",
    "deny",
    "approval",
    "allow",
  ]);
  expect(events.map(({ type }) => type)).toContain("approval");
  await until(async () =>
    (await api.admin("GET /api/v1/catalogue/tools")).items.some(({ name }) => name === "files/edit_file"),
  );
});

test("filesystem: no spelling, list, move, search or tree reaches a denied file", async () => {
  const { folder, client } = await files();
  symlinkSync(join(folder, ".env"), join(folder, "café"));
  symlinkSync(join(folder, ".env"), join(folder, "alias"));
  symlinkSync(join(folder, "docs/deep"), join(folder, "down"));
  for (const [tool, args] of [
    ...[".env", "docs/../.env", "alias", "down/../alias", "café".normalize("NFD")].map((path) => [
      "read_text_file",
      { path },
    ]),
    ["read_multiple_files", { paths: ["docs/plan.md", "docs/.env"] }],
    ["move_file", { source: ".env", destination: "moved" }],
    ["move_file", { source: "vault", destination: "moved" }],
  ]) {
    const answer = await client.call(tool, args);
    expect([args, answer.isError, textIn(answer)]).toEqual([args, true, expect.stringMatching(/den/)]);
  }
  for (const [tool, args] of [
    ["search_files", { path: ".", pattern: "**" }],
    ["directory_tree", { path: folder }],
  ]) {
    const text = textIn(await client.call(tool, args));
    expect(text).toContain("plan.md");
    expect(text).not.toMatch(/\.env|a\.txt/);
  }
});

test("filesystem: a relative path is judged where the server would open it, not in the workspace", async () => {
  const { client, folder } = await files({ workspace: "/srv/elsewhere" });
  const answer = await client.call("read_text_file", { path: "docs/plan.md" });
  expect([answer.isError, textIn(answer)]).toEqual([true, expect.stringContaining(join(folder, "docs/plan.md"))]);
});

test("everything: resources, prompts and sampling are denied until the policy grants them", async () => {
  const scene = await arrange(api, { tools: { "all/echo": LOW } });
  const client = await overStdio(scene, everything, { capabilities: { sampling: {} } });
  const uri = "demo://resource/static/document/architecture.md";
  expect(await client.names()).toEqual(["echo"]);
  expect([(await client.listResources()).resources, (await client.listPrompts()).prompts]).toEqual([[], []]);
  await expect(client.readResource({ uri })).rejects.toThrow(/all\/resources\/read.*not in the policy/);
  await expect(client.getPrompt({ name: "simple-prompt" })).rejects.toThrow(/not in the policy/);

  await scene.publish({
    tools: {
      "all/resources/read": { tier: "low", require: { uri: { prefix: "demo://resource/static/document/arch" } } },
      "all/prompts/get": { tier: "low", require: { name: { one_of: ["simple-prompt"] } } },
    },
  });
  await until(async () => (await client.listResources()).resources.length > 0);
  expect((await client.listResources()).resources.map((resource) => resource.uri)).toEqual([uri]);
  expect((await client.readResource({ uri })).contents[0].text).toContain("Architecture");
  await expect(client.readResource({ uri: `${uri}/../features.md` })).rejects.toThrow(/may hold no \.\./);
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["simple-prompt"]);
  expect((await client.getPrompt({ name: "simple-prompt" })).messages).toHaveLength(1);
});

test.for(Object.keys(REVISIONS))("everything, %s: progress and granted sampling pass through", async (revision) => {
  const tools = {
    "all/trigger-long-running-operation": LOW,
    "all/trigger-sampling-request": LOW,
    "all/sampling/createMessage": { tier: "low" },
  };
  const scene = await arrange(api, { tools });
  const sampled = { role: "assistant", model: "mock", content: { type: "text", text: "A sampled answer." } };
  const handlers = { "sampling/createMessage": () => sampled };
  const config = jsonFile({
    mcpServers: { all: { command: process.execPath, args: [official("server-everything")] } },
  });
  const client = await overStdio(scene, ["--config", config], { revision, capabilities: { sampling: {} }, handlers });
  await until(async () => (await client.names()).length === 2);
  const steps = [];
  await client.call(
    "trigger-long-running-operation",
    { duration: 0.3, steps: 3 },
    { onprogress: ({ progress }) => steps.push(progress) },
  );
  expect(steps.slice(0, 2)).toEqual([1, 2]);
  expect(textIn(await inRequest(client, scene.agent)("trigger-sampling-request", { prompt: "Hello" }))).toContain(
    "A sampled answer.",
  );
  const decisions = await logged(scene, scene.agent, "decision", 2);
  expect(decisions.map(({ tool }) => tool)).toEqual(["all/trigger-sampling-request", "all/sampling/createMessage"]);
  if (revision === "2026-07-28")
    expect(await client.request({ method: "tools/list" })).toMatchObject({ cacheScope: "private" });
});

test("filesystem: tools pinned from the catalogue work, in a folder that the client's granted roots name", async () => {
  const folder = realpathSync(temporaryFolder());
  for (const name of ["plan.md", ".env"]) writeFileSync(join(folder, name), "Text.");
  const roots = { "pinned/roots/list": { tier: "low" } };
  const scene = await arrange(api, { workspace: folder, read: { low: ["**"] }, tools: roots });
  const handlers = { "roots/list": () => ({ roots: [{ uri: `file://${folder}` }] }) };
  const words = ["--server", "pinned", "--", process.execPath, official("server-filesystem")];
  const client = await overStdio(scene, words, { capabilities: { roots: {} }, handlers });

  const name = "pinned/read_text_file";
  const { waiting } = await until(async () =>
    (await api.admin("GET /api/v1/catalogue/tools")).items.find((tool) => tool.name === name),
  );
  await api.admin("POST /api/v1/catalogue/reviews", {
    body: { decision: "accept", tools: [{ name, digest: waiting.digest }] },
  });
  await scene.publish({ tools: { ...roots, [name]: { tier: "low" } } });
  await until(async () => (await client.names()).length === 1 && client.log.join("").includes("1 valid directories"));
  expect(textIn(await client.call("read_text_file", { path: "plan.md" }))).toBe("Text.");
  expect(textIn(await client.call("read_text_file", { path: ".env" }))).toMatch(/den/);
});
