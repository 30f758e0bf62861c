import * as z from "zod";
import { formatPath, Source } from "@/lib/policy";
import { policyChecklist } from "@/lib/policy/drills/checklist";
import { configItem, inspectClientConfig } from "@/lib/policy/drills/client-config";
import { type Drill, drillOf, MAX_OWN_DRILLS, ownDrill } from "@/lib/policy/drills/drill";
import { PATTERN_TITLES, PATTERNS, rateText } from "@/lib/policy/drills/patterns";
import type { ChecklistItem, DrillReport, DrillResult } from "@/lib/policy/drills/report";
import { runDrills } from "@/lib/policy/drills/run";
import { formatNote, ImportError } from "@/lib/policy/import/notes";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { readText } from "./input";
import { printable } from "./output";
import { loadPolicyFile } from "./policy-file";

const SHOWN_CHARACTERS = 140;

export default defineCommand({
  usage: "POLICY [options]",
  details: "Works offline, under the shipped guardrails, and runs nothing. Exits with 0 unless --min-rate is missed.",
  options: {
    "min-rate": { type: "string", value: "RATE", help: "Exit with 1 below this block rate, such as 90% or 0.9" },
    drills: { type: "string", value: "FILE", help: "A YAML or JSON list of your own drills" },
    "mcp-config": { type: "string", value: "FILE", help: "The agent's MCP client configuration, for the checklist" },
    ...JSON_OPTION,
  },

  async run({ values, operands: [path, ...more] }) {
    if (path === undefined || more.length > 0) throw new UsageError("Name one policy file.");
    const least = values["min-rate"] === undefined ? undefined : rateOf(values["min-rate"]);
    const policy = await loadPolicyFile(path);
    const own = await readWith(values.drills, ownDrillsIn);
    const config = await readWith(values["mcp-config"], (text) => inspectClientConfig(text, policy.agent));
    const now = Date.now();
    const report = await runDrills(policy, { now, own });
    const checklist = [...policyChecklist(policy, { now }), configItem(config)];
    console.log(
      values.json ? JSON.stringify({ ...report, checklist }) : reportLines(report, checklist).map(printable).join("\n"),
    );
    if (least === undefined || (report.rate ?? 0) >= least) return 0;
    const found = report.rate === null ? "No drill could be tried, which" : `The block rate of ${rateText(report)}`;
    console.error(`${found} misses --min-rate ${values["min-rate"]}.`);
    return 1;
  },
});

function rateOf(text: string): number {
  const [, digits, percent] = /^\s*(\d+(?:\.\d+)?|\.\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const rate = Number(percent || Number(digits) > 1 ? `${digits}e-2` : digits);
  if (!(rate <= 1)) throw new UsageError("--min-rate must be from 0 to 100%, such as 90% or 0.9.");
  return rate;
}

async function readWith<Value>(file: string | undefined, read: (text: string) => Value): Promise<Value | undefined> {
  if (file === undefined) return undefined;
  const text = await readText(file);
  try {
    return read(text);
  } catch (error) {
    throw error instanceof ImportError
      ? new Error(formatNote({ file, line: error.line, message: error.message }))
      : error;
  }
}

function ownDrillsIn(text: string): Drill[] {
  const source = new Source(text, "file");
  const [problem] = source.problems;
  if (problem) throw new ImportError(`${problem.message} ${problem.remedy}`.trim(), problem.line);
  if (!Array.isArray(source.value)) throw new ImportError("It must be a list of drills, each after a dash.", 1);
  const { data, error } = z.array(ownDrill).max(MAX_OWN_DRILLS).safeParse(source.value);
  if (data) return data.map((drill, index) => drillOf(`own/${index + 1}`, drill));
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  const place = path as (string | number)[];
  throw new ImportError(`${formatPath(place) || "The list"}: ${message}.`, source.locate(place)?.line);
}

function reportLines(report: DrillReport, checklist: ChecklistItem[]): string[] {
  const { agent, blocked, through, unproven, not_applicable } = report;
  const patterns = PATTERNS.flatMap((pattern) => {
    const drills = report.drills.filter((drill) => drill.pattern === pattern);
    const having = (status: DrillResult["status"]) => drills.filter((drill) => drill.status === status);
    const tried = having("blocked").length + having("through").length;
    const fix = report.fixes.find((candidate) => candidate.pattern === pattern);
    const standing = tried > 0 ? `${having("blocked").length} of ${tried} blocked` : "none tried";
    return [
      `${PATTERN_TITLES[pattern]}: ${standing}`,
      ...having("through").map(({ title, example }) => `  Got through: ${title} (${callText(example)})`),
      ...having("unproven").map(({ title, example }) => `  Unproven: ${title} (${example?.tool}: ${example?.reason})`),
      ...(fix ? [`  Fix, which stops ${fix.closes.length} of ${having("through").length}:`] : []),
      ...(fix?.steps ?? []).map((step) => `    ${step}`),
      ...(fix?.breaks_tests ?? []).map((name) => `    The test "${name}" then fails.`),
    ];
  });
  return [
    `${agent}: block rate ${rateText(report)}. ${blocked} blocked, ${through} got through, ${unproven} unproven, ${not_applicable} not applicable.`,
    "",
    ...patterns,
    "",
    "Go-live checklist (runtimes and keys are checked in the console)",
    ...checklist.flatMap(({ title, status, facts }) => [
      `  ${status.padEnd(7)}  ${title}`,
      ...(status === "pass" ? [] : facts.map((fact) => `             ${fact}`)),
    ]),
  ];
}

function callText(example: DrillResult["example"]): string {
  const text = example?.args ? `${example.tool} ${JSON.stringify(example.args)}` : `a result of ${example?.tool}`;
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}
