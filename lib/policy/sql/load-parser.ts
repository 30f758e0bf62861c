import { setSqlParser } from "./parser";

/** Needed once before SQL is judged offline. The server, the CLI and a connected runtime do it themselves. */
export async function loadSqlParser(): Promise<void> {
  const { loadModule, parseSync } = await import("./libpg");
  await loadModule();
  setSqlParser(parseSync);
}
