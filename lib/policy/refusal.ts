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

export function count(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}
