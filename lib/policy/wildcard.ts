export type Matcher = (text: string) => boolean;

/** `*` stands for any text. Taking each piece at its first chance is always right, so nothing backtracks. */
export function wildcard(pattern: string): Matcher {
  const middle = pattern.split("*");
  const head = middle.shift() ?? "";
  const tail = middle.pop();
  if (tail === undefined) return (text) => text === pattern;
  const lastCode = tail.charCodeAt(tail.length - 1);
  return (text) => {
    // Most texts fail on their last character, which is much cheaper to test than endsWith.
    if (tail !== "" && text.charCodeAt(text.length - 1) !== lastCode) return false;
    if (!text.endsWith(tail) || !text.startsWith(head)) return false;
    let position = head.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, position);
      if (found < 0) return false;
      position = found + piece.length;
    }
    return position <= text.length - tail.length;
  };
}

const MAX_ALTERNATIVES = 256;

/** `a.{x,y}` becomes `a.x` and `a.y`. Undefined when there would be too many. */
export function expandBraces(text: string): string[] | undefined {
  const expanded: string[] = [];
  const waiting = [text];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const group = /\{([^{},]*,[^{}]*)\}/.exec(next);
    if (!group) expanded.push(next);
    else {
      const [before, after] = [next.slice(0, group.index), next.slice(group.index + group[0].length)];
      for (const choice of (group[1] ?? "").split(",").reverse()) waiting.push(before + choice + after);
    }
    if (expanded.length + waiting.length > MAX_ALTERNATIVES) return undefined;
  }
  return expanded;
}
