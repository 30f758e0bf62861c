import {
  type CredentialKind,
  credentialKind,
  isFilePath,
  isPlaceholder,
  looksGenerated,
  looksRandom,
  VARIANT,
} from "./credential-values";
import { type Detector, holdsAt, matchAt, type Range, runEnd, startsWord } from "./detector";
import { statedValue } from "./prose";

const NAME_BEFORE = /(?<=([\w.-]{0,40}))/y;
const SEPARATOR =
  /(?:\\{0,3}["'`]\]?|\*\*)?[ \t]{0,24}(?::[ \t]?(?:str|string|String)[ \t]?=|:=|=>|[=:：])(?:\*\*(?= ))?[ \t]{0,24}|[ \t](?:is[ \t]:?)?|>|[是为]:?[ \t]?/y;
/** From a name to its value in a list of { name, value }, as JSON, YAML or XML. */
const TO_VALUE_FIELD = /\\?["']?,?\s{0,40}\\?"?value\\?"?[:=] ?/y;
const QUOTE = /[bru]?(\\{0,3}["'`])/y;
const BARE_VALUE = /[!#-&(-[\]-_a-~]{1,256}/y;
const BARE_PASSWORD = /[!#-&(-[\]-_a-~\u00c0-\u04ff]{1,256}/y;
const BARE_TAIL = /[!#-&(-[\]-_a-~]*/y;
const LINE_END = /[ \t]{0,8}(?:$|[\r\n#]|\\[nr])/y;
const LONG_TOKEN = /^[\w+/.~-]{24}[\w+/.~-]*=*$/;
const EXPRESSION = /^[A-Za-z_][\w.]*[([](?:[\w.]*$|.*\]$)|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$/;
const CODE =
  /^[!&*(@[=>|/]|^(?:null|true|false|void|undefined)\b|^[\w$.:?!>,;-]+[([<]|^[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)+!?$/;
/** The name of a field rather than its value: "password", "user_password", "newPassword". */
const NAMES_ITSELF =
  /^(?:[A-Za-z_ .:]*[_ .:])?(?:[Pp]ass(?:word|wd)?|PASS(?:WORD)?|pwd|[Ss]ecret|SECRET|token|TOKEN)(?:[ A-Z][A-Za-z .]*)?$|^[a-z][A-Za-z]*(?:Password|Secret|Token)$/;
/** In the middle of a line of code, a name such as `X509Credential` or `isApiKeyProvider`. */
const IDENTIFIER = /^(?:this\.#?)?[A-Za-z\d]{1,40}(?:Token|Credential|Auth|ApiKey)[A-Za-z]{0,24}$/;
const SENTENCE = /^\p{Lu}\p{Ll}* |[^ -~]|^\W+$|^\s|\s$/u;
/** An env file holds few messages, so there only a full stop or the like makes one. */
const WHOLE_SENTENCE = /^\W+$| .*[.:?…] ?$/;
const COMMON_WORD =
  /^(?:number|boolean|object|unknown|varchar|secret|password|missing|invalid|incorrect|hidden|changed|expired|enabled|disabled|default|updated|unchanged|provided|correct|accepted|denied|failed|inherit)$/;
const LONGEST_QUOTED = 4096;

function quotedValue(
  text: string,
  start: number,
  quote: string,
  kind: CredentialKind,
  prose: RegExp,
): Range | undefined {
  const rest = text.slice(start, start + LONGEST_QUOTED);
  let length = rest.indexOf(quote);
  while (length > 0 && quote.length === 1 && rest[length - 1] === "\\" && rest[length - 2] !== "\\") {
    length = rest.indexOf(quote, length + 1);
  }
  if (length < 0) return bareValue(text, start, kind, "setting");
  const value = rest.slice(0, Math.min(length, 256));
  if (length < 4 || value.includes("\n") || value.includes("${") || isPlaceholder(value)) return;
  const isWord = kind === "password" && !NAMES_ITSELF.test(value) && !prose.test(value) && !isFilePath(value);
  return isWord || looksGenerated(value) ? [start, start + length] : undefined;
}

/** `setting` is NAME=value as in an env file, where the value is never an expression; `yaml` is name: value. */
type Style = "setting" | "query" | "yaml" | "other";

function isBareCredential(value: string, kind: CredentialKind, style: Style, endsLine: boolean) {
  if (LONG_TOKEN.test(value) && looksRandom(value)) return true;
  const literal = style === "setting" || style === "query";
  if (literal ? EXPRESSION.test(value) : CODE.test(value)) return false;
  if (!literal && !endsLine && IDENTIFIER.test(value)) return false;
  if (kind !== "password") return looksGenerated(value);
  if (literal) return !(/^[A-Z_]+$/.test(value) && NAMES_ITSELF.test(value));
  const mixed = value.length >= 6 && /[\d!@#$%^&*+]/.test(value) && !/^(?:password|secret)[A-Za-z_]*\d$/.test(value);
  const word = style === "yaml" && endsLine && /^[a-z-]{6,}$/.test(value) && !COMMON_WORD.test(value);
  return mixed || word || looksGenerated(value);
}

function bareValue(text: string, start: number, kind: CredentialKind, style: Style): Range | undefined {
  const run = matchAt(kind === "password" ? BARE_PASSWORD : BARE_VALUE, text, start)?.[0] ?? "";
  const [cut = ""] = run.split(style === "query" ? /[&;]|\)\]/ : /<\/|[,;&](?=[\w.-]{1,40}[=:])/, 1);
  const value = cut.replace(style === "setting" ? /[,;)]{1,8}$/ : /[,;.)\]}>:]{1,8}$/, "");
  if (value.length < 4 || isPlaceholder(cut) || isPlaceholder(value) || isFilePath(value)) return;
  const end = start + value.length;
  if (!isBareCredential(value, kind, style, holdsAt(LINE_END, text, end))) return;
  return [start, cut.length === 256 ? runEnd(BARE_TAIL, text, start) : end];
}

function styleOf(name: string, before: string, separator: string): Style {
  if (separator === "=" && /[?&;]/.test(before)) return "query";
  // A diff, grep or a numbered listing puts its own sign before the line.
  if (separator === "=" && (name === name.toUpperCase() || name.startsWith("--") || /^[\n+:→]?$/.test(before)))
    return "setting";
  return /^(?:\s*value)?:\s*$/.test(separator) ? "yaml" : "other";
}

function assignedValue(text: string, match: RegExpExecArray): Range | undefined {
  const nameEnd = match.index + match[0].length;
  const separator = (matchAt(TO_VALUE_FIELD, text, nameEnd) ?? matchAt(SEPARATOR, text, nameEnd))?.[0];
  if (!separator) return;
  const lead = matchAt(NAME_BEFORE, text, match.index)?.[1] ?? "";
  const name = lead + match[0];
  const before = text[match.index - lead.length - 1] ?? "";
  let kind = credentialKind(before === "\\" ? name.slice(1) : name);
  if (!kind) return;
  if (separator === ">" && before !== "<") return;
  // A space assigns only after an option, or in SQL's PASSWORD 'x'.
  const start = nameEnd + separator.length;
  if (/^[ \t]$/.test(separator) && !name.startsWith("--") && !(name === "PASSWORD" && text[start] === "'")) return;
  // In running text these are ordinary words, so their values must look generated.
  if (/^(?:pass|secret)$/.test(name) && separator !== "=") kind = "token";
  // So is a password's name in another language, where its messages would pass for values.
  const isForeign = /[^ -~]|wort$|senha$|passe$/i.test(name) && !/密码|口令/.test(name);
  const quote = matchAt(QUOTE, text, start);
  const prose = separator === "=" && name === name.toUpperCase() ? WHOLE_SENTENCE : SENTENCE;
  if (quote?.[1]) return quotedValue(text, start + quote[0].length, quote[1], isForeign ? "token" : kind, prose);
  return bareValue(text, start, kind, isForeign ? "other" : styleOf(name, before, separator));
}

const SCHEME = /(?:bearer|basic|token|bot|negotiate|ntlm|apikey) +/iy;
const HEADER_SEPARATOR = /(?:\\{0,3}["']\]?)? ?[:=,] {0,4}(?:\\{0,3}["'`])?/y;
const HEADER_VALUE = /[\w.~+/:-]{8}[\w.~+/:-]*=*/y;
/** Any one of them may be the session's. */
const COOKIES =
  /(?:[\w.-]{1,64}=[^\s;"'\\]{0,64}; ?){0,16}?(?!max-age=|domain=|path=)[\w.-]{1,64}=[\w%+/.:=|~-]{8}[^\r\n"'\\]*/iy;

function headerValue(text: string, match: RegExpExecArray): Range | undefined {
  const name = match[0].toLowerCase();
  const nameEnd = match.index + name.length;
  const afterName = name === "bearer" ? match.index : runEnd(HEADER_SEPARATOR, text, nameEnd);
  if (afterName === nameEnd || !startsWord(text, match.index)) return;
  if (name === "cookie") return holdsAt(COOKIES, text, afterName) ? [afterName, COOKIES.lastIndex] : undefined;
  const start = runEnd(SCHEME, text, afterName);
  const value = matchAt(HEADER_VALUE, text.slice(start, start + 256), 0)?.[0];
  if (!value || isPlaceholder(value)) return;
  const certain = name !== "bearer" && start > afterName && !NAMES_ITSELF.test(value) && !/^[a-z]+\.?$/.test(value);
  return certain || looksGenerated(value) ? [start, runEnd(HEADER_VALUE, text, start)] : undefined;
}

/** Names whose last word means too much else to stand alone. */
const TWO_WORD_NAME = /(?<=\b(?:api|access|secret|licen[cs]e|recovery) key|\b(?:access|door|recovery|unlock) code)/iy;

function namedValue(text: string, match: RegExpExecArray): Range | undefined {
  const assigned = assignedValue(text, match);
  const nameEnd = match.index + match[0].length;
  if (assigned || !/[ 已被更修改重设]/.test(text[nameEnd] ?? "")) return assigned;
  if (holdsAt(TWO_WORD_NAME, text, nameEnd)) return statedValue(text, nameEnd, /code/i.test(match[0]));
  const kind = credentialKind((matchAt(NAME_BEFORE, text, match.index)?.[1] ?? "") + match[0]);
  return kind && statedValue(text, nameEnd, kind === "password" && !/^(?:pass|secret)$/i.test(match[0]));
}

const HEADER = /^(?:authorization|bearer|cookie)$/i;

/** Apart, the long names are searched for in larger steps. */
const NAMES = [
  new RegExp(
    `(?:(?:pass(?:wor[dt]|wd|phrase|code|e)?|secret|token|credentials?)(?:${VARIANT})?|auth(?:orization)?|bearer|cookie)\\b`,
    "gi",
  ),
  new RegExp(`(?:pwd?|psk|key(?:_base|-data)?)(?:${VARIANT})?\\b`, "gi"),
  /(?:kennwort|contraseña|senha|code(?= (?:for|is)))\b/gi,
  /密[码碼]|口令|[密秘]钥|令牌|パスワード|비밀번호|[Пп]ароль/g,
];

export const assignmentDetectors = NAMES.map(
  (anchor): Detector => ({
    filter: "secret",
    anchor,
    locate: (text, match) => (HEADER.test(match[0]) ? headerValue(text, match) : namedValue(text, match)),
  }),
);
