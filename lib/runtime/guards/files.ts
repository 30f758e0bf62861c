import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { BOUNDS } from "@/lib/policy/bounds";
import { isStricter } from "@/lib/policy/decision";
import { isObject } from "@/lib/policy/json";
import { judge } from "@/lib/policy/tighten";
import type { CallOptions } from "@/lib/runtime/pipeline/types";
import { isText } from "@/lib/runtime/replaced-text";
import { leadsToGrant } from "@/lib/runtime/sandbox/regions";
import { Task } from "@/lib/runtime/task";
import { inFolder, readPinned } from "./pinned";
import { Reach } from "./reach";
import { type GuardedRun, guardedTool } from "./tool";
import { readWithinLimits, refusingUnfit, writeGuarded } from "./writes";

const MAX_LISTED = 2000;

const path = z.string().describe("Absolute, or relative to the workspace.");

/** Fixes where the path leads, and judges the call again with that answer. Only that place is then opened. */
function settle(text: string, { reach, permit }: GuardedRun): string {
  const real = reach.locate(text);
  const call = { tool: permit.tool, args: permit.args, context: reach.context };
  const decision = judge(reach.policy, call, { ...reach.facts, now: Date.now(), disk: reach.pinnedTo(real) });
  if (isStricter(decision.tier, permit.decision.tier)) throw reach.refuse({ path: text }, decision);
  return real;
}

export function readFileTool(task: Task) {
  return guardedTool(task, {
    name: "read_file",
    description: "Reads a UTF-8 text file.",
    input: z.strictObject({
      path,
      offset: z.int().nonnegative().optional().describe("How many lines to skip."),
      limit: z.int().positive().optional().describe("The most lines to return."),
    }),
    run({ path, offset = 0, limit = Number.POSITIVE_INFINITY }, run) {
      const { bytes } = readWithinLimits(run.reach, settle(path, run)) ?? {};
      if (!bytes) throw new Error(`There is no file ${path}.`);
      if (!isText(bytes)) throw new Error(`${path} is not UTF-8 text, which is all that read_file reads.`);
      const lines = bytes.toString().split(/(?<=\n)/);
      return { content: lines.slice(offset, offset + limit).join(""), bytes: bytes.length };
    },
  });
}

export function writeFileTool(task: Task) {
  const tool = guardedTool(task, {
    name: "write_file",
    description: "Writes a text file, and any folders above it. It replaces a file only where the policy allows that.",
    input: z.strictObject({ path, content: z.string().describe("The whole of the file.") }),
    run({ path, content }, run) {
      const real = settle(path, run);
      const before = readWithinLimits(run.reach, real);
      const bytes = Buffer.from(content);
      const { id, change } = writeGuarded(run.reach, real, { bytes, mode: before?.mode ?? 0o666 }, before);
      return { path: real, write_id: id, bytes: bytes.length, change };
    },
  });
  const call = (args: unknown, options?: CallOptions) =>
    tool.call(args, { currentText: currentText(task, args, options), ...options });
  return { ...tool, call };
}

/** What an approver sees the write against. Whatever is wrong with the call, the call itself will say. */
function currentText(task: Task, args: unknown, options?: CallOptions): string | undefined {
  try {
    if (!isObject(args) || typeof args.path !== "string") return undefined;
    const reach = new Reach(Task.running(task), { tool: "write_file" }, options?.context);
    const real = reach.locate(args.path);
    const { bytes } = (reach.isReadable(real) && readPinned(real, BOUNDS.replacedText)) || {};
    return bytes && isText(bytes) ? bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}

export function listFilesTool(task: Task) {
  return guardedTool(task, {
    name: "list_files",
    description: "Lists what a folder holds.",
    input: z.strictObject({ path: path.optional() }),
    run({ path = "." }, run) {
      const { reach } = run;
      const real = settle(path, run);
      const all = refusingUnfit(reach, path, () => inFolder(real, (at) => readdirSync(at, { withFileTypes: true })));
      const mayBeRead = (file: string) => reach.decide("read", file).tier !== "deny";
      const leadsOn = leadsToGrant(reach);
      const entries = all.flatMap((entry) => {
        const file = join(real, entry.name);
        try {
          if (entry.isDirectory())
            return mayBeRead(file) || leadsOn(file) ? [{ name: entry.name, type: "folder" }] : [];
          if (!mayBeRead(file)) return [];
          if (entry.isFile()) return [{ name: entry.name, type: "file" }];
          return entry.isSymbolicLink() && mayBeRead(reach.locate(file)) ? [{ name: entry.name, type: "link" }] : [];
        } catch {
          // What can't be judged, such as a loop of links, is hidden.
          return [];
        }
      });
      entries.sort((first, second) => (first.name < second.name ? -1 : 1));
      return { entries: entries.slice(0, MAX_LISTED), ...(entries.length > MAX_LISTED && { truncated: true }) };
    },
  });
}
