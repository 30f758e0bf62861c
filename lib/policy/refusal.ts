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
  return JSON.stringify(text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text);
}

export function count(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}
