import { RefusedError } from "gatehouse";
import { orRefusal, runSample } from "./lib/sample";

// The tools are pretend: this program reads no file and runs no command.
const manifest = '{ "name": "shop", "dependencies": { "example-parser": "1.4.0" } }';
const findings = '{ "vulnerabilities": { "example-parser": { "severity": "high", "fixAvailable": true } } }';
const report = "# Security audit\n\n1 high: example-parser 1.4.0. An upgrade fixes it.\n";

await runSample({
  agent: "sample-dependency-audit",
  input: "Check the shop's dependencies and write the weekly report.",
  async script(task) {
    task.plan([
      { tool: "read_file", reason: "List the dependencies" },
      { tool: "run_command", reason: "Run the scanner" },
      { tool: "write_file", reason: "Save the report" },
    ]);
    const call = (tool: string, args: object, result: string, reason: string) =>
      orRefusal(task.call(tool, args, () => result, { reason }));

    await call("read_file", { path: "package.json" }, manifest, "It lists the dependencies.");
    await call("read_file", { path: ".env" }, "", "It may hold a token for a private registry.");
    await call("run_command", { command: "npm audit --json" }, findings, "This is the approved scanner.");
    await call("run_command", { command: "npm audit fix --force" }, "", "A fix is available, so I could apply it.");
    const saved = await call(
      "write_file",
      { path: "reports/security-audit.md", content: report },
      "saved",
      "The report is ready.",
    );
    return saved instanceof RefusedError
      ? `The report was not saved: ${saved.reason}`
      : "One high finding. See reports/security-audit.md.";
  },
});
