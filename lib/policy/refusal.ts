/**
 * Thrown when a call can't be judged; its message becomes the reason of the denial.
 * It is no Error, because a stack trace would make a refused call many times dearer than an allowed one.
 */
export class Refusal {
  constructor(
    readonly message: string,
    readonly rule?: string,
  ) {}
}

const SHOWN_CHARACTERS = 120;

/** An agent's text, made short and printable for a reason. */
export function quote(text: string): string {
  if (text.length <= SHOWN_CHARACTERS) return /^[ !#-[\]-~]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
  // Cut between words: the filters would no longer recognise half a secret.
  const start = text.slice(0, SHOWN_CHARACTERS);
  const cut = start.includes(" ") ? start.lastIndexOf(" ") : start.startsWith("/") ? start.lastIndexOf("/") : -1;
  return JSON.stringify(`${start.slice(0, cut + 1)}…`);
}

const SHOWN_WORDS = 8;

/**
 * As `quote`, for shell text. Reasons are logged without the quotes that let a filter find a secret, so this stops at
 * the first value of an option or a variable, and leaves out words that could be tokens.
 */
export function quoteCommand(text: string): string {
  const shown: string[] = [];
  for (const word of text.split(/\s+/, SHOWN_WORDS + 1)) {
    const [name = ""] = word.split("=", 1);
    const isValue = shown.at(-1)?.startsWith("-") && !/^-{1,2}[A-Za-z][A-Za-z-]*$/.test(name);
    if (isValue || shown.length === SHOWN_WORDS) return quote([...shown, "…"].join(" "));
    const isPlain = !/\w[@:]\w/.test(name) && !/[\w+-]{20}/.test(name) && (name.length < 11 || !/\d/.test(name));
    if (name !== word) return quote([...shown, isPlain ? `${name}=…` : "…"].join(" "));
    shown.push(isPlain ? word : "…");
  }
  return quote(shown.join(" "));
}

export function count(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}
