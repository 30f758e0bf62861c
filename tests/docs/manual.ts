import { readdirSync, readFileSync } from "node:fs";

export const pages = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
export const textOf = (page) => readFileSync(page, "utf8");
export const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);

/** Every shell command that the manual shows, once and without its comment. */
export const commands = new Set(
  pages
    .flatMap((page) => blocksOf(page, "sh"))
    .flatMap((block) => block.match(/^(?:curl [^']*'[^']*'|.+)/gm))
    .map((line) => line.replace(/ +# .*/, "")),
);

/** A command is of the first kind that it fits. Each kind but the last has a test that runs all of its commands. */
const KINDS = {
  mcp: /^gatehouse mcp /,
  hook: /^gatehouse hook |^npm install --global |^export GATEHOUSE_KEY=/,
  exec: /^gatehouse exec /,
  run: /^gatehouse run |^export (?:GATEHOUSE_URL|OPENAI_API_KEY)=/,
  rollback: /^gatehouse rollback\b/,
  sdk: /^npm install "\$GATEHOUSE_URL/,
  server: /^(?:GATEHOUSE_DATA=\S+ )?gatehouse-server /,
  setting: /^\w+=\S+$/,
  plain: /^curl |^(?:echo .*\| )?gatehouse /,
  other: /./,
};

export function commandsOf(kind) {
  const found = [...commands].filter((line) => Object.keys(KINDS).find((name) => KINDS[name].test(line)) === kind);
  if (found.length === 0) throw new Error(`The manual has no command of the kind ${kind}.`);
  return found;
}

/** Puts real values where an example has placeholders. */
export const filledIn = (example, values) =>
  Object.entries(values).reduce((text, [placeholder, value]) => text.replaceAll(placeholder, () => value), example);
