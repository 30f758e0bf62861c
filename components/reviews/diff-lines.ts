export interface DiffLine {
  sign: "+" | "-" | " " | "@";
  text: string;
}

/** Reads by position alone, since the log may have cut the diff or masked lines of it. No line of a hunk is dropped. */
export function linesOfDiff(diff: string): DiffLine[] {
  const lines = diff.replace(/\n$/, "").split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const hasOnlyHeader = firstHunk < 0 && lines.every((line) => /^(Index: |=+$|--- |\+\+\+ |$)/.test(line));
  if (hasOnlyHeader) return [];
  return lines.slice(Math.max(firstHunk, 0)).flatMap((line): DiffLine | [] => {
    const sign = line.charAt(0);
    const start = /^@@ -\S+ \+(\d+)(?:,\d+)? @@$/.exec(line)?.[1];
    if (start) return { sign: "@", text: `Line ${Math.max(Number(start), 1)}` };
    if (line === "\\ No newline at end of file") return [];
    const text = line.replace(/\r$/, "");
    return sign === "+" || sign === "-" || sign === " " ? { sign, text: text.slice(1) } : { sign: " ", text };
  });
}
