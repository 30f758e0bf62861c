import type { Guardrails } from "./schema/guardrails";

const SECRET_FILES = [
  "**/.env",
  "**/.env.{local,dev,development,test,stage,staging,prod,production,backup,bak}",
  "**/.env.*.local",
  "**/.envrc",
  "**/*.{key,pem,p12,pfx,jks,keystore}",
  "**/id_{rsa,dsa,ecdsa,ed25519}",
  "**/.{ssh,gnupg,aws,azure}/**",
  "**/.config/gcloud/**",
  "**/.config/gh/hosts.yml",
  "**/.kube/config",
  "**/.docker/config.json",
  "**/.{netrc,pgpass,pypirc,git-credentials}",
  "**/.claude/.credentials.json",
  "**/.codex/auth.json",
  "**/.gemini/oauth_creds.json",
  // A process's environment holds its keys, Gatehouse's among them.
  "/proc/**/environ",
];

const GATEHOUSE_FILES = [
  "**/.gatehouse/**",
  "**/.local/{state,share}/{gatehouse,gatehouse-server}/**",
  "**/.config/gatehouse/**",
];

/** Whoever can write these can switch the checks off, or run code that is never judged. */
const HOOK_SETTINGS = [
  "**/.claude/settings*.json",
  "**/.claude/hooks/**",
  "**/.claude.json",
  "**/managed-settings.json",
  "**/.codex/{config.toml,hooks.json}",
  "**/.gemini/settings.json",
  "**/.cursor/{hooks,mcp}.json",
  "**/.mcp.json",
  "**/.git/hooks/**",
  "**/.git/config",
];

export const DEFAULT_GUARDRAILS: Guardrails = {
  read: { deny: [...SECRET_FILES, ...GATEHOUSE_FILES] },
  write: { deny: HOOK_SETTINGS },
};

/** The guardrails, also barring absolute folders that only this machine knows, such as a chosen state folder. */
export function barringFolders(guardrails: Guardrails, folders: readonly string[]): Guardrails {
  // A character with a meaning in patterns can't be escaped, but a star matches it.
  const patterns = folders.map((folder) => `${folder.replace(/[*?{}[\]()]+/g, "*")}/**`);
  return { ...guardrails, read: { ...guardrails.read, deny: [...(guardrails.read?.deny ?? []), ...patterns] } };
}
