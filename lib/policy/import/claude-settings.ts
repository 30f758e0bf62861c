import { isObject, type JsonObject } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import { allow, EDITORS, parseRule, restrict } from "./claude-rules";
import type { Reading } from "./gathered";
import { type DataFile, textsAt } from "./json-file";
import { ImportError } from "./notes";

const SETTINGS_KEYS = ["permissions", "hooks", "sandbox", "enabledPlugins", "env", "model", "statusLine"];

export function isClaudeSettings(value: JsonObject): boolean {
  return Object.keys(value).length === 0 || SETTINGS_KEYS.some((key) => key in value);
}

export function readClaudeSettings(file: DataFile, settings: JsonObject, { gathered, at }: Reading): void {
  const permissions = settings.permissions ?? {};
  if (!isObject(permissions)) {
    throw new ImportError("permissions must hold the lists allow, ask and deny.", file.lineOf(["permissions"]));
  }
  const mode = permissions.defaultMode ?? settings.defaultMode;
  for (const list of ["allow", "ask", "deny"]) {
    for (const { text, line } of textsAt(file, ["permissions", list])) {
      const rule = parseRule(text);
      const malformed = `${quote(text)} is not a rule such as Bash or Bash(git log *)`;
      if (list !== "allow") {
        if (!rule) throw new ImportError(`${malformed}, so nobody can tell what it restricts.`, line);
        restrict(gathered, rule, list === "ask" ? "medium" : "deny", at(line));
      } else if (!rule) at(line)(`${malformed}, and is left out.`);
      else if (permissions.blockReadsOutsideWorkingDirectories && /^Read\s*\(\s*(?:\/\/|~)/.test(text.trim()))
        at(line)(`${quote(text)} is left out: these settings block reads outside the workspace.`);
      else allow(gathered, rule, at(line));
    }
  }
  for (const { text, line } of textsAt(file, ["ignorePatterns"]))
    restrict(gathered, { text, tool: "Read", specifier: text }, "deny", at(line));
  if (mode === "dontAsk") gathered.neverAsks = true;
  if (mode === "plan") gathered.limits.push(...EDITORS.map((name) => ({ name, tier: "deny" as const, remark: at() })));

  for (const [key, value] of Object.entries(permissions)) {
    const line = file.lineOf(["permissions", key]);
    if (["allow", "ask", "deny"].includes(key)) continue;
    if (Array.isArray(value) && value.length > 0 && key !== "additionalDirectories") {
      throw new ImportError(`${quote(key)} is not allow, ask or deny. Rename it to the list that is meant.`, line);
    }
    at(line)(`permissions.${key} is not carried over, and grants nothing here.`);
  }
  for (const key of ["ask", "deny", "disallowedTools"].filter((key) => key in settings))
    throw new ImportError(`${quote(key)} stands outside permissions. Move its rules into it.`, file.lineOf([key]));
  for (const key of ["hooks", "sandbox"].filter((key) => key in settings))
    at(file.lineOf([key]))(`${key} is not carried over. Keep it in Claude Code's settings, where it still acts.`);
  const others = Object.keys(settings).filter(
    (key) => !/^(?:permissions|hooks|sandbox|ignorePatterns|\$schema)$/.test(key),
  );
  if (others.length > 0) at()(`These settings are no permissions, and are left out: ${others.join(", ")}.`);
  at()(
    "Claude Code reads the workspace without a rule, and asks about what no rule names. This policy denies whatever it doesn't list, and also judges the files and hosts that a command names.",
  );
}
