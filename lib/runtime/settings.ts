export interface Connection {
  url: string;
  key: string;
}

export function connectionSettings(given: Partial<Connection> = {}): Connection {
  const url = (given.url ?? process.env.GATEHOUSE_URL)?.toString().trim();
  const key = (given.key ?? process.env.GATEHOUSE_KEY)?.trim();
  if (!url) throw new Error("Set GATEHOUSE_URL to the server's address, such as http://localhost:3000.");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error("GATEHOUSE_URL must be an address that starts with http:// or https://.");
  }
  if (/\/api\/v1\/?$/.test(url)) throw new Error("GATEHOUSE_URL is the server's address alone: leave /api/v1 off.");
  if (!key) throw new Error("Set GATEHOUSE_KEY to a key from the Gatehouse console.");
  if (!/^[!-~]+$/.test(key)) throw new Error("GATEHOUSE_KEY holds a space or another character that no key has.");
  return { url, key };
}

/** The state folder when none is chosen. A hook calls this too, so it loads its modules in the cheapest way. */
export function defaultStateRoot(): string {
  const { join } = process.getBuiltinModule("node:path");
  const home = process.getBuiltinModule("node:os").homedir();
  return join(process.env.XDG_STATE_HOME || join(home, ".local", "state"), "gatehouse");
}
