import type { BuiltInTool } from "./built-in";

const reading = (others = ""): BuiltInTool => ({ kinds: { path: "read" }, others });
const writing = (others = ""): BuiltInTool => ({ kinds: { path: "write" }, others });

/** The official MCP filesystem server's tools. Users name their servers, so these hold after any `server/`. */
export const FILESYSTEM_TOOLS: Readonly<Record<string, BuiltInTool>> = {
  read_file: reading("head tail"),
  read_text_file: reading("head tail"),
  read_media_file: reading(),
  read_multiple_files: { kinds: { paths: "read" }, others: "" },
  get_file_info: reading(),
  list_directory: reading(),
  list_directory_with_sizes: reading("sortBy"),
  directory_tree: { kinds: { path: "search" }, others: "excludePatterns" },
  search_files: { kinds: { path: "search" }, others: "pattern excludePatterns" },
  write_file: writing("content"),
  edit_file: writing("edits dryRun"),
  create_directory: writing(),
  move_file: { kinds: { source: "moved", destination: "write" }, others: "", always: "source destination" },
};

/** What MCP has besides tools. A policy grants each as a tool, such as `docs/resources/read`. */
export const MCP_METHODS: Readonly<Record<string, BuiltInTool>> = {
  "resources/read": { kinds: {}, others: "uri", always: "uri" },
  "prompts/get": { kinds: {}, others: "name arguments", always: "name" },
  "sampling/createMessage": { kinds: {} },
  "elicitation/create": { kinds: {} },
  "roots/list": { kinds: {} },
};
