import { readFileSync } from "node:fs";
import { compilePolicy } from "@/lib/policy";
import { importFiles } from "@/lib/policy/import";

export const context = { workspace: "/w", home: "/home/dev" };

export const auditFile = (name) => ({
  name,
  text: readFileSync(new URL(`dependency-audit/${name}`, import.meta.url), "utf8"),
});

export const settings = (permissions) => ({ name: "settings.json", text: JSON.stringify({ permissions }, null, 2) });

const ARGUMENT = { Bash: "command", run_command: "command", WebFetch: "url", read_file: "path", write_file: "path" };

/** The import, with `tier(tool, text)` to ask its policy. */
export function imported(...files) {
  const result = importFiles(files);
  const policy = compilePolicy(result.source);
  const tier = (tool, value) => {
    const args = typeof value === "string" ? { [ARGUMENT[tool] ?? "file_path"]: value } : value;
    return policy.decide({ tool, args, context }).tier;
  };
  return { ...result, tier };
}

export const RESAVED = {
  "a byte-order mark": (text) => `\uFEFF${text}`,
  "Windows line ends": (text) => text.replace(/\r?\n/g, "\r\n"),
};

export const RESPACED = {
  "trailing spaces": (text) => text.replace(/\r?\n/g, "  \n"),
  "blank lines": (text) => `\n\n${text.replace(/\r?\n/g, "\n\n")}`,
  tabs: (text) => text.replace(/^(?: {2})+/gm, (indent) => "\t".repeat(indent.length / 2)),
  "deeper indents": (text) => text.replace(/^ +/gm, "$&$&"),
};

export const permissionsOf = ({ instructions, skills, description, ...rest }) => rest;
