const TITLE_LENGTH = 120;
const ARGUMENTS_LENGTH = 300;

const cut = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** What a task was asked, as a heading. */
export function titleOf(input: string | null | undefined): string {
  return cut(input?.replace(/\s+/g, " ").trim() ?? "", TITLE_LENGTH);
}

/** `order: "A1", amount: 12`. The quotes keep a value from passing for the next name. */
export function argumentsInOneLine(args: unknown): string {
  const fields = typeof args === "object" && args !== null ? Object.entries(args) : [];
  return cut(fields.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", "), ARGUMENTS_LENGTH);
}
