import { expect, test } from "vitest";
import { createLogger } from "@/lib/server/platform/log";

function capture(format) {
  const lines = [];
  return { lines, log: createLogger({ format, output: { write: (line) => lines.push(line) } }) };
}

test.each(["json", "text"])("%s logs hold no secrets, even those that a driver hangs on an error", (format) => {
  const { lines, log } = capture(format);
  const err = Object.assign(new Error("connection lost"), { client: { connectionString: "hunter2" } });

  log.error({ err, password: "hunter2", request: { headers: { authorization: "Bearer hunter2" } } }, "Failed");

  expect(lines[0]).toContain("connection lost");
  expect(lines[0]).not.toContain("hunter2");
});

test("a collector gets routine events as JSON, and a terminal only what needs attention", () => {
  const [collector, terminal] = [capture("json"), capture("text")];
  for (const { log } of [collector, terminal]) {
    log.info({ version: 2 }, "Published");
    log.warn({ agent: "support" }, "Slow");
  }
  expect(JSON.parse(collector.lines[0])).toMatchObject({ level: "info", msg: "Published", version: 2 });
  expect(terminal.lines).toEqual([expect.stringMatching(/^\d\d:\d\d:\d\d warn Slow agent="support"\n$/)]);
});
