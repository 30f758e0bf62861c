import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";

const PROVIDERS = {
  openai: { keyName: "OPENAI_API_KEY", urlName: "OPENAI_BASE_URL", url: "https://api.openai.com/v1" },
  anthropic: { keyName: "ANTHROPIC_API_KEY", urlName: "ANTHROPIC_BASE_URL", url: "https://api.anthropic.com" },
} as const;

type Provider = keyof typeof PROVIDERS;

/** Anthropic's protocol needs a figure. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;
/** Anything shorter is a placeholder for a local server, such as `ollama`, and removing it would garble ordinary text. */
const SHORTEST_SECRET = 16;

export interface Model {
  name: string;
  language: LanguageModel;
  maxOutputTokens?: number;
  /** The keys of every provider, which no tool may be given or return. */
  secrets: string[];
  withoutSecrets(text: string): string;
}

/** Takes the keys out of `env`, so that nothing which is started later inherits them. */
export function takeModel(name: string, chosen: string | undefined, env: NodeJS.ProcessEnv): Model {
  const provider = providerOf(chosen, env);
  const { keyName, urlName, url: usual } = PROVIDERS[provider];
  const [apiKey, given] = [env[keyName]?.trim(), env[urlName]?.trim()];
  if (!apiKey && !given) throw new Error(`Set ${keyName}, or ${urlName} for a server that needs no key.`);
  if (apiKey && !/^[!-~]+$/.test(apiKey)) throw new Error(`${keyName} holds a character that no key has.`);
  const url = baseUrlOf(given || usual, urlName);

  const keyNames: string[] = Object.values(PROVIDERS).map(({ keyName }) => keyName);
  const secrets = keyNames.map((name) => env[name]?.trim() ?? "").filter((key) => key.length >= SHORTEST_SECRET);
  const withoutSecrets = (text: string) => secrets.reduce((rest, key) => rest.replaceAll(key, "[model key]"), text);
  for (const [variable, value = ""] of Object.entries(env)) {
    if (keyNames.includes(variable) || withoutSecrets(value) !== value) delete env[variable];
  }

  // A redirect would carry the key elsewhere, and an endpoint's error often quotes it.
  const send: typeof fetch = async (input, init) => {
    const response = await fetch(input, { ...init, redirect: "manual" });
    const { status, headers } = response;
    return new Response(withoutSecrets(await response.text()) || null, { status, headers });
  };
  const common = { name, secrets, withoutSecrets };
  if (provider === "openai") {
    return { ...common, language: createOpenAICompatible({ name: provider, baseURL: url, apiKey, fetch: send })(name) };
  }
  // Anthropic's own clients take the address without its version.
  const baseURL = url.endsWith("/v1") ? url : `${url}/v1`;
  const language = createAnthropic({ baseURL, apiKey: apiKey ?? "", fetch: send })(name);
  return { ...common, language, maxOutputTokens: ANTHROPIC_OUTPUT_TOKENS };
}

function providerOf(chosen: string | undefined, env: NodeJS.ProcessEnv): Provider {
  const all = Object.keys(PROVIDERS) as Provider[];
  const isSetUp = (name: Provider) => env[PROVIDERS[name].keyName] || env[PROVIDERS[name].urlName];
  const [provider, other] = all.filter((name) => (chosen === undefined ? isSetUp(name) : name === chosen));
  if (other) throw new Error("Both OPENAI_ and ANTHROPIC_ variables are set. Choose with --provider.");
  if (provider) return provider;
  if (chosen !== undefined) throw new Error("--provider must be openai or anthropic.");
  throw new Error("Set OPENAI_API_KEY or ANTHROPIC_API_KEY, or OPENAI_BASE_URL for a server that needs no key.");
}

function baseUrlOf(text: string, variable: string): string {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new Error(`${variable} must be an address that starts with http:// or https://.`);
  if (url.username || url.password || url.search || url.hash) {
    throw new Error(`${variable} must hold no user, password, query or fragment.`);
  }
  return url.href.replace(/\/+$/, "");
}
