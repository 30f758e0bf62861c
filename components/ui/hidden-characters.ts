// Controls, direction marks, lone surrogates, whatever draws nothing, and every space but the ordinary one.
const HIDDEN = /((?:(?![\t\n ]|\r\n)[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

export type TextPart = { at: number; text: string; hidden: boolean };

/** Splits text into runs that can be read and runs that can't, spelling the latter as code points. */
export function revealHidden(text: string): TextPart[] {
  return text
    .split(HIDDEN)
    .map((run, at) =>
      at % 2 ? { at, text: Array.from(run, codePoint).join(" "), hidden: true } : { at, text: run, hidden: false },
    )
    .filter((part) => part.text !== "");
}

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}
