/** Where the end of a YAML text stands: among a mapping's keys, or at a value. `ITEM` is a step into a list. */
export interface CursorPath {
  readonly path: readonly string[];
  /** What has been typed of the key or value. */
  readonly word: string;
}

export const ITEM = "[]";

const TOKEN =
  /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?<=^|\s)#.*|\n *|-(?= )|:(?=\s|$)|[{}[\],]|[^\s{}[\],:]+(?::[^\s{}[\],:]+)*/g;

/**
 * A parser gives up on text that is half typed, which is when completion is wanted, so this follows only indentation and
 * brackets. Undefined inside a comment or a block of text.
 */
export function cursorPath(text: string): CursorPath | undefined {
  const steps: { key: string; column: number }[] = [];
  /** How many steps there were at each open bracket. */
  const brackets: number[] = [];
  let word = "";
  let wordColumn = 0;
  let lineStart = 0;
  let textBlockColumn: number | undefined;
  let last = "";

  function leave(column: number, isItem: boolean) {
    // A list may stand in the same column as its key.
    const isLeft = (step: (typeof steps)[number]) =>
      step.column > column || (step.column === column && (!isItem || step.key === ITEM));
    for (let step = steps.at(-1); step && isLeft(step); step = steps.at(-1)) steps.pop();
  }

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    last = token;
    if (token.startsWith("\n")) {
      lineStart = index + 1;
      word = "";
      const isBlank = /^[\n#]/.test(text.charAt(index + token.length));
      if (isBlank || (textBlockColumn !== undefined && token.length - 1 > textBlockColumn)) continue;
      textBlockColumn = undefined;
      if (brackets.length === 0) leave(token.length - 1, text.startsWith("- ", index + token.length));
    } else if (textBlockColumn !== undefined || token.startsWith("#")) {
      word = "";
    } else if (token === ":" || token === "-") {
      steps.push(
        token === ":"
          ? { key: word.replace(/^["']|["']$/g, ""), column: wordColumn }
          : { key: ITEM, column: index - lineStart },
      );
      word = "";
    } else if ("{[,]}".includes(token)) {
      if (token === "[") steps.push({ key: ITEM, column: Infinity });
      if (token === "{" || token === "[") brackets.push(steps.length);
      else steps.length = Math.min(steps.length, (token === "," ? brackets.at(-1) : brackets.pop()) ?? Infinity);
      word = "";
    } else if (/^[|>][-+\d]*$/.test(token)) {
      textBlockColumn = steps.at(-1)?.column ?? 0;
    } else {
      word = token;
      wordColumn = index - lineStart;
    }
  }
  if (textBlockColumn !== undefined || last.startsWith("#") || !text.endsWith(word)) return undefined;
  return { path: steps.map(({ key }) => key), word };
}
