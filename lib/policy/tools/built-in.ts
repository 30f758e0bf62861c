import type { Search } from "@/lib/policy/disk";
import { type JsonObject, own } from "@/lib/policy/json";
import type { TableName } from "@/lib/policy/schema/tables";
import type { Kind, ToolDocument } from "@/lib/policy/schema/tools";
import { searchOfGemini, searchOfGrep } from "@/lib/policy/searches";
import { FILESYSTEM_TOOLS, MCP_METHODS } from "./mcp-built-in";

/**
 * Beyond a policy's own kinds:
 * - `search`: a folder that is read with all that it holds
 * - `moved`: a file or folder that is read and removed with all that it holds
 * - `glob`: a file pattern, which may climb out of the folder that is searched
 * - `files`: such a pattern, whose files are all read
 * - `argv`: a command line, or the words of one command as a list
 * - `patch`: a patch that names the files it changes
 * - `prose`: text whose URLs are fetched
 */
export type BuiltInKind = Kind | "search" | "moved" | "glob" | "files" | "argv" | "patch" | "prose";

/** The tables that what an argument names must pass. */
const TABLES_OF: Record<BuiltInKind, readonly (TableName | "tables")[]> = {
  read: ["read"],
  search: ["read"],
  glob: ["read"],
  files: ["read"],
  moved: ["read", "write"],
  write: ["write"],
  patch: ["write"],
  command: ["commands"],
  argv: ["commands"],
  url: ["hosts"],
  prose: ["hosts"],
  sql: ["tables"],
};

export interface BuiltInTool {
  readonly kinds: Readonly<Record<string, BuiltInKind>>;
  /** Its other arguments. Absent for a tool that touches nothing and takes any. */
  readonly others?: string;
  /** Arguments that every call has, where the kinds don't tell. */
  readonly always?: string;
  /** Arguments that name the folder it works in. */
  readonly folder?: string;
  /** It reads the current folder when it is given none; any other tool must be given something to judge. */
  readonly readsHere?: "read" | "search";
  /** What its search passes over. */
  readonly search?: (args: JsonObject) => Search;
}

const HARMLESS: BuiltInTool = { kinds: {} };
const CODEX_SHELL = "workdir timeout_ms login justification prefix_rule";

const GEMINI_SEARCH: BuiltInTool = {
  kinds: { dir_path: "search", path: "search" },
  others:
    "pattern include include_pattern exclude_pattern names_only case_sensitive fixed_strings context after before no_ignore max_matches_per_file total_max_matches",
  readsHere: "search",
  search: searchOfGemini,
};

/**
 * Where two hosts use one name, the entry holds the arguments of both. Those that widen a host's own sandbox are left
 * out, so that a policy has to grant them.
 */
export const BUILT_IN_TOOLS: Readonly<Record<string, BuiltInTool>> = {
  // Gatehouse
  run_command: { kinds: { command: "argv" }, others: "cwd stdin", folder: "cwd" },
  read_file: {
    kinds: { path: "read", file_path: "read", absolute_path: "read" },
    others: "offset limit start_line end_line encoding",
  },
  write_file: { kinds: { path: "write", file_path: "write" }, others: "content encoding" },
  list_files: { kinds: { path: "read" }, others: "", readsHere: "read" },
  http_request: { kinds: { url: "url" }, others: "method headers body" },
  sql_query: { kinds: { sql: "sql" }, others: "params" },

  // Claude Code. Codex reports its shell as Bash too, and Cursor uses Read, Write and Grep.
  Bash: { kinds: { command: "command" }, others: "description timeout run_in_background" },
  Monitor: { kinds: { command: "command" }, others: "description timeout_ms" },
  Read: { kinds: { file_path: "read", path: "read" }, others: "offset limit pages allow_large" },
  Write: { kinds: { file_path: "write", path: "write" }, others: "content contents" },
  Edit: { kinds: { file_path: "write" }, others: "old_string new_string replace_all" },
  MultiEdit: { kinds: { file_path: "write" }, others: "edits" },
  NotebookEdit: { kinds: { notebook_path: "write" }, others: "cell_id new_source cell_type edit_mode" },
  Glob: { kinds: { path: "read", pattern: "glob" }, others: "", folder: "path", readsHere: "read" },
  Grep: {
    kinds: { path: "search", file_path: "search" },
    others: "pattern glob type output_mode -A -B -C -n -i -o context head_limit offset multiline",
    readsHere: "search",
    search: searchOfGrep,
  },
  LS: { kinds: { path: "read" }, others: "ignore", readsHere: "read" },
  WebFetch: { kinds: { url: "url" }, others: "prompt offset" },
  WebSearch: { kinds: {}, others: "query allowed_domains blocked_domains" },
  Agent: HARMLESS,
  Task: HARMLESS,
  TaskCreate: HARMLESS,
  TaskGet: HARMLESS,
  TaskList: HARMLESS,
  TaskUpdate: HARMLESS,
  TaskOutput: HARMLESS,
  TaskStop: HARMLESS,
  BashOutput: HARMLESS,
  KillShell: HARMLESS,
  TodoWrite: HARMLESS,
  Skill: HARMLESS,
  ToolSearch: HARMLESS,
  AskUserQuestion: HARMLESS,
  EnterPlanMode: HARMLESS,
  ExitPlanMode: HARMLESS,
  SubagentHandback: HARMLESS,
  StructuredOutput: HARMLESS,
  ReportFindings: HARMLESS,
  ReadNotifications: HARMLESS,
  ScheduleWakeup: HARMLESS,
  CronCreate: HARMLESS,
  CronDelete: HARMLESS,
  CronList: HARMLESS,
  EnterWorktree: { kinds: {}, others: "name" },
  ExitWorktree: { kinds: {}, others: "action" },

  // Codex
  shell: { kinds: { command: "argv" }, others: CODEX_SHELL, folder: "workdir" },
  shell_command: { kinds: { command: "command" }, others: CODEX_SHELL, folder: "workdir" },
  exec_command: {
    kinds: { cmd: "command" },
    others: `${CODEX_SHELL} tty yield_time_ms max_output_tokens`,
    folder: "workdir",
  },
  apply_patch: { kinds: { command: "patch", input: "patch" }, others: "" },
  view_image: { kinds: { path: "read" }, others: "detail" },
  update_plan: HARMLESS,
  spawn_agent: HARMLESS,
  send_input: HARMLESS,
  wait_agent: HARMLESS,
  close_agent: HARMLESS,
  request_user_input: HARMLESS,

  // Gemini CLI
  run_shell_command: {
    kinds: { command: "command" },
    others: "description dir_path directory is_background delay_ms",
    folder: "dir_path directory",
  },
  replace: {
    kinds: { file_path: "write" },
    others: "instruction old_string new_string allow_multiple expected_replacements",
  },
  list_directory: { kinds: { dir_path: "read", path: "read" }, others: "ignore file_filtering_options" },
  glob: {
    kinds: { dir_path: "read", path: "read", pattern: "glob" },
    others: "case_sensitive respect_git_ignore respect_gemini_ignore",
    folder: "dir_path path",
    readsHere: "read",
  },
  grep_search: GEMINI_SEARCH,
  search_file_content: GEMINI_SEARCH,
  web_fetch: { kinds: { prompt: "prose", url: "url" }, others: "" },
  google_web_search: { kinds: {}, others: "query" },
  read_many_files: {
    kinds: { include: "files" },
    others: "exclude recursive useDefaultExcludes file_filtering_options",
  },
  write_todos: HARMLESS,
  activate_skill: HARMLESS,
  ask_user: HARMLESS,
  update_topic: HARMLESS,
  enter_plan_mode: HARMLESS,
  exit_plan_mode: HARMLESS,
  invoke_agent: HARMLESS,
  complete_task: HARMLESS,
  get_internal_docs: HARMLESS,

  // Cursor
  Shell: {
    kinds: { command: "command" },
    others: "cwd working_directory description timeout is_background",
    folder: "cwd working_directory",
  },
  Delete: { kinds: { file_path: "write", path: "write" }, others: "" },
};

export function builtInTool(name: string): BuiltInTool | undefined {
  const onServer = name.slice(name.indexOf("/") + 1);
  return onServer === name
    ? own(BUILT_IN_TOOLS, name)
    : (own(FILESYSTEM_TOOLS, onServer) ?? own(MCP_METHODS, onServer));
}

export function namesIn(list: string | undefined): string[] {
  return list ? list.split(" ") : [];
}

/** A built-in tool's arguments as JSON Schema, for checking a policy's conditions and for forms. */
function builtInInput(tool: BuiltInTool): JsonObject {
  const judged = Object.keys(tool.kinds);
  const isOnlyOne = !tool.readsHere && judged.every((name) => tool.kinds[name] === tool.kinds[judged[0] ?? ""]);
  return {
    type: "object",
    properties: Object.fromEntries([...judged, ...namesIn(tool.others)].map((name) => [name, {}])),
    // A call that uses another host's name for it leaves the condition unevaluable, and so is denied.
    required: tool.always ? namesIn(tool.always) : isOnlyOne ? judged : [],
  };
}

/** The schema that a tool's argument paths are checked against: its own, or the built-in one. */
export function inputOf(name: string, tool: ToolDocument): JsonObject | undefined {
  const builtIn = builtInTool(name);
  return tool.input ?? (builtIn && builtInInput(builtIn));
}

/** What each of a tool's arguments names: as its policy says, else as the built-in tool of that name has it. */
export function kindsOf(name: string, tool: Pick<ToolDocument, "kinds"> | undefined): Record<string, BuiltInKind> {
  return { ...builtInTool(name)?.kinds, ...tool?.kinds };
}

/** The tables that a tool's calls must pass too. A draft can hold a kind that there is not. */
export function tablesOf(name: string, tool: Pick<ToolDocument, "kinds"> | undefined) {
  return Object.values(kindsOf(name, tool)).flatMap((kind) => own(TABLES_OF, kind) ?? []);
}
