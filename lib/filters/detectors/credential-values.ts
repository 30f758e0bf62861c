/** A password can be any word. A token must look generated, since "token" and "key" mean much else. */
export type CredentialKind = "password" | "token" | "header";

/** What tells one credential from another of its name, as in `API_KEY_2` and `DB_PASSWORD_PROD`. */
export const VARIANT = String.raw`_?(?:\d\d?|prod(?:uction)?|staging|dev|test|live|local|old|new)`;
/** `pass2` is a compiler's, and `token1` a parser's. */
const LAST_VARIANT = new RegExp(String.raw`(?!(?<=^(?:pass|token))\d)${VARIANT}$`);

const PASSWORD_NAME =
  /(?:^|_)(?:pass|passe|pwd?|psk|secret|senha)$|(?:pass_?(?:word|phrase|code)s?|passwd|(?:pass|kenn)wort|contraseña|пароль|密[码碼]|口令|パスワード|비밀번호)(?:_confirm(?:ation)?)?$/;
const TOKEN_NAME =
  /(?:token|secret|credentials?|(?:api|access|secret|private|signing|encryption|master|account|app|auth|admin|license|subscription|session|client|gatehouse)_?key(?:_base|_data)?|密钥|秘钥|令牌)s?$|(?:^|_)auth$/;
const HEADER_NAME = /(?:^|_)(?:authorization|cookie)$/;
const HARMLESS_NAME =
  /(?:page|next|prev|previous|continuation|pagination|cursor|sync|progress|resume|idempotency|cancel|cancellation|request|public_key|publishable|max|num|eos|bos|pad|unk)_?tokens?$|(?:^|_)(?:is|has|show|first|second|render|multi|low|high)_(?:pass|password|secret)$/;

/** What a name such as `DB_PASSWORD`, `x-api-key` or `accessToken` says of its value. */
export function credentialKind(name: string): CredentialKind | undefined {
  const words = name
    .slice(-48)
    .replace(/([a-z0-9])(?=[A-Z])/g, "$1_")
    .replace(/[-. ]/g, "_")
    .toLowerCase()
    .replace(LAST_VARIANT, "");
  if (HARMLESS_NAME.test(words)) return;
  if (PASSWORD_NAME.test(words)) return "password";
  if (HEADER_NAME.test(words)) return "header";
  return TOKEN_NAME.test(words) ? "token" : undefined;
}

const PLACEHOLDER =
  /^(?:\[REDACTED|\[[a-z_ ,#\d]*\]?$|\$[{(]|\$[A-Za-z_]+$|\$[A-Z][A-Z\d_]*$|\$\d$|[#%]?\{|<.*>$|%\(?\w+[)%]|%[sv]$|(?:your|my)[-_ ].*(?:key|token|secret|password|here)$|[*•x.#_-]+$|(?:true|false|null|none|nil|undefined|redacted|string|required|optional|placeholder|todo)$)|\.\.\.$|…$|\*{4}|x{8}/i;

/** A variable, a template slot or something masked already. */
export const isPlaceholder = (value: string) => PLACEHOLDER.test(value);

const FILE_PATH = /^(?:~|\.{0,2})\/[\w. @-]+(?:\/[\w. @-]*)*$|^[A-Z]:\\|^(?:https?|file):\/\/|^arn:/;

export const isFilePath = (value: string) => FILE_PATH.test(value) && !looksRandom(value);

/** Letter case and digits alternate far more often in generated text than in words. */
export function looksRandom(value: string) {
  return (value.match(/[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]\d/g)?.length ?? 0) * 6 >= value.length;
}

const COUNT = /^[\d_,.]{1,15}$/;

export function looksGenerated(value: string) {
  if (value.length < 8 || COUNT.test(value) || /[^!-~]/.test(value) || isFilePath(value)) return false;
  if (/\d/.test(value)) return looksRandom(value) || /\d{3}/.test(value) || !isWords(value);
  return value.length >= 16 && (looksRandom(value) || /^[a-z]+$|^[A-Z]+$/.test(value));
}

// Splitting first keeps the test for words linear.
function isWords(value: string) {
  return value.split(/[-_./:]+|(?<=[a-z\d])(?=[A-Z])/).every((word) => /^(?:[A-Za-z]{0,16}\d{0,2})$/.test(word));
}

/** Narrower than a placeholder: in a field of its own, `$ecret` is a password. */
const NO_PASSWORD =
  /^(?:\[REDACTED:\w+\]|\$\{[^}]*\}+|\{\{.*\}\}|\$[A-Z][A-Z\d_]*|[*•]+|true|false|null|string|observe|enforce|off)$/;

/** Whether a whole value, under a key of that kind, is a credential. */
export function isCredentialValue(kind: CredentialKind, label: string, whole: string) {
  const value = whole.slice(0, 256).trim();
  if (!value || (kind === "password" ? NO_PASSWORD.test(value) : isPlaceholder(value))) return false;
  if (kind === "password") return !(/pwd$/i.test(label) && /^(?:[/~]|[A-Z]:\\)/.test(value));
  if (kind === "header") return /^\S+ +(?![[$<{])\S{4}|=[^\s[]/.test(value) || looksGenerated(value);
  // A bare "token" may be a word of a text or a coin's symbol; `api_key` or `access_token` leaves no doubt.
  return /^(?:token|auth|credentials)$|tokens$/i.test(label)
    ? looksGenerated(value)
    : value.length >= 6 && !isFilePath(value);
}
