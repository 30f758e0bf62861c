import { isPlaceholder, looksRandom } from "./credential-values";
import { atStarts, type Detector, holdsAt, matchAt, runEnd, startsWord } from "./detector";

/** Vendors' formats, as the fixed start and what must follow it. */
const FORMATS: [start: string, rest: string][] = [
  ["gate_", "(?:rk|pt|ss|in)_[a-f0-9]{48}"], // Gatehouse
  ["A[KS]IA", "[A-Z0-9]{16}\\b"], // AWS
  ["LTAI", "[A-Za-z0-9]{12,24}\\b"], // Alibaba Cloud
  ["AKID", "[A-Za-z0-9]{32}\\b"], // Tencent Cloud
  ["AIza", "[\\w-]{35}(?![\\w-])"], // Google
  ["GOCSPX-", "[\\w-]{24}"],
  ["ya29\\.", "[\\w.-]{30}"],
  ["gh[pousr]_", "[A-Za-z0-9]{30}"], // GitHub
  ["github_pat_", "\\w{30}"],
  ["gl(?:pat|rt|dt|ptt)-", "[\\w-]{20}"], // GitLab
  ["gl(?:sa|c)_", "\\w{32}"], // Grafana
  ["xox[abeoprs]-", "\\d[\\w-]{10}"], // Slack
  ["xapp-", "\\d-[\\w-]{16}"],
  ["sk-", "(?:[a-z]{2,8}-(?:[a-z0-9]{2,8}-)?)?(?:[A-Za-z0-9]{20}|(?=[\\w-]{0,24}[A-Z])[\\w-]{32})"], // model providers
  ["[sr]k_(?:live|test)_", "[A-Za-z0-9]{16}"], // Stripe
  ["whsec_", "[A-Za-z0-9]{24}"],
  ["gsk_", "[A-Za-z0-9]{40}"], // Groq
  ["xai-", "[A-Za-z0-9]{40}"],
  ["pplx-", "[A-Za-z0-9]{40}"],
  ["hf_", "[A-Za-z0-9]{30}"], // Hugging Face
  ["npm_", "[A-Za-z0-9]{36}"],
  ["pypi-", "AgE[\\w-]{40}"],
  ["dckr_pat_", "[\\w-]{24}"],
  ["SG\\.", "[\\w-]{16,32}\\.[\\w-]{30}"], // SendGrid
  ["shp(?:at|ca|pa|ss)_", "[a-f0-9]{32}"], // Shopify
  ["do[opr]_v1_", "[a-f0-9]{64}"], // DigitalOcean
  ["dapi", "[a-f0-9]{32}\\b"], // Databricks
  ["hv[sb]\\.", "(?=[\\w-]{0,23}\\d)[\\w-]{24}"], // Vault
  ["lin_api_", "[A-Za-z0-9]{32}"], // Linear
  ["ntn_", "[A-Za-z0-9]{40}"], // Notion
  ["sbp_", "[a-f0-9]{40}"], // Supabase
  ["ATATT3", "[\\w-]{40}"], // Atlassian
  ["AGE-SECRET-KEY-1", "[A-Z0-9]{50}"],
  ["eyJ", "[\\w-]{8}"], // JSON Web Tokens: see JWT
];

const FORMAT = new RegExp(FORMATS.map(([start, rest]) => start + rest).join("|"), "y");
const TOKEN_TAIL = /[\w-]*/y;
const JWT = /(?<![\w-]-|_)eyJ[\w-]+\.(?:[\w-]{2}[\w-]*\.[\w-]*|[\w-]*(?:\.[\w-]+){3})/y;
const FILLER = /[xX0*]{12}/;

const vendorTokens = atStarts(
  "secret",
  FORMATS.map(([start]) => start),
  (text, index) => {
    const found = startsWord(text, index) && matchAt(FORMAT, text, index)?.[0];
    if (!found || FILLER.test(found)) return;
    if (!found.startsWith("eyJ")) return [index, runEnd(TOKEN_TAIL, text, index + found.length)];
    const end = runEnd(JWT, text, index);
    return end > index ? [index, end] : undefined;
  },
);

const USER_INFO = /([^\s:/?#"'<>\\]{0,128}:)([^\s/"<>\\]{1,256})@[\w[]/y;
const WEBHOOK =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|open\.feishu\.cn\/open-apis\/bot\/v2\/hook\/|api\.telegram\.org\/bot)([\w/:-]{24,256})/y;
/** A token in the place of the user's name, as Git hosts take it. */
const LONE_TOKEN = /(?<=https?:\/\/)[\w-]{20,256}(?=@\w)/y;
const PORT_THEN_TEXT = /^\d{1,5}[?#,;]/;

const urlCredential: Detector = {
  filter: "secret",
  anchor: /:\/\//g,
  locate(text, { index }) {
    const token = matchAt(LONE_TOKEN, text, index + 3)?.[0];
    if (token && looksRandom(token)) return [index + 3, index + 3 + token.length];
    const [, lead, value] = matchAt(USER_INFO, text, index + 3) ?? matchAt(WEBHOOK, text, index + 3) ?? [];
    if (!lead || !value || isPlaceholder(value) || PORT_THEN_TEXT.test(value)) return;
    const start = index + 3 + lead.length;
    return [start, start + value.length];
  },
};

const BEGIN = /(?<=(-{4,5} ?BEGIN [A-Z0-9 ]{0,24}))PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const END = /(?<=-{4,5} ?END [A-Z0-9 ]{0,24})PRIVATE KEY/y;
const END_LINE = /-{4,5} ?END [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}/;
const KEY_MATERIAL = /^(?:[^A-Za-z]|\\[nr]|[A-Z][\w-]{1,20}: [^\n\\]{0,80}(?=[\n\\])){0,40}?[A-Za-z0-9+/]{8}/;
const KEY_LINE = /(?:[^A-Za-z+/]|\\[nr]){0,16}?[A-Za-z0-9+/=]{16}[A-Za-z0-9+/=]*/y;
/** A whole line of a key, after whatever grep or the code that holds it puts before each. */
const FRAMED_LINE = /[^\n]{0,24}\n[^\n]{0,256}?(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{60}[A-Za-z0-9+/=]*/y;
const KEY_LINES_BEFORE =
  /(?<=((?:[A-Za-z0-9+/=]{40,80}(?:\s|\\[nr]){1,12}){1,128}(?:[A-Za-z0-9+/=]{1,39}(?:\s|\\[nr]){1,12})?)-{4,5} ?END [A-Z0-9 ]{0,24})/y;
const LONGEST_KEY = 16_384;

const pemKey: Detector = {
  filter: "private_key",
  anchor: /PRIVATE KEY/g,
  locate(text, { index }) {
    const begin = matchAt(BEGIN, text, index);
    if (!begin) return holdsAt(END, text, index) ? keyTail(text, index) : undefined;
    let end = index + begin[0].length;
    // Code that only names the header has no key after it.
    if (!KEY_MATERIAL.test(text.slice(end, end + 400)) && !holdsAt(FRAMED_LINE, text, end)) return;
    const start = index - (begin[1]?.length ?? 0);
    const next = text.indexOf("PRIVATE KEY", end);
    const last = next > 0 && next - end < LONGEST_KEY && END_LINE.exec(text.slice(end, next + 24));
    if (last) return [start, end + last.index + last[0].length];
    // Cut off, as by `head`: take the lines that are there.
    for (const line of [FRAMED_LINE, KEY_LINE]) while (holdsAt(line, text, end)) end = line.lastIndex;
    return end > index + begin[0].length ? [start, end] : undefined;
  },
};

/** The end of a key without its start, as `tail` prints it. */
function keyTail(text: string, index: number) {
  const lines = matchAt(KEY_LINES_BEFORE, text, index)?.[1];
  if (!lines) return;
  const end = text.lastIndexOf("END", index) - 5;
  return [Math.max(0, end - lines.length), end] as const;
}

const PUTTY_LINES = /\d{1,3}\s+[A-Za-z0-9+/=\s]{40,8192}(?=\sPrivate-MAC|$)/y;

const puttyKey: Detector = {
  filter: "private_key",
  anchor: /Private-Lines: /g,
  locate(text, match) {
    const start = match.index + match[0].length;
    return holdsAt(PUTTY_LINES, text, start) ? [start, PUTTY_LINES.lastIndex] : undefined;
  },
};

export const tokenDetectors = [pemKey, puttyKey, ...vendorTokens, urlCredential];
