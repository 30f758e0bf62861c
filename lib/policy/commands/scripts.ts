/** A first `]` and a class's own don't close it. Seds differ on whether the delimiter inside one ends the expression. */
const sedBracket = (delimiter: string) =>
  String.raw`\[(?:\^?\]|(?!\^?\]))(?:(?!${delimiter})(?:[^\n[\]]|\[(?![:.=]))|(?!\[${delimiter})\[:[a-z]+:\])*\]`;
const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|[+~]\d+|/(?:\\.|[^\\/\n[]|${sedBracket("/")})*/I?)`;
const SED_SUBSTITUTION = String.raw`[sy]([/|#,:@!])(?:\\.|(?!\1)[^\\\n[]|${sedBracket("\\1")})*\1(?:\\.|(?!\1)[^\\\n])*\1[gipIM\d]*`;
const SED_COMMAND = new RegExp(
  String.raw`[\s;}]*(?:$|(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)? ?!? ?(?:\{|(?:${SED_SUBSTITUTION}|[pPdDqnNgGhHxl=])(?= *(?:$|[;}\n]))))`,
  "y",
);
const MAX_SCRIPT_CHARACTERS = 2000;

/** Only commands that print, delete and substitute. sed can also read (r), write (w) and run (e). */
function isPlainSed(script: string): boolean {
  if (script.length > MAX_SCRIPT_CHARACTERS) return false;
  SED_COMMAND.lastIndex = 0;
  while (SED_COMMAND.lastIndex < script.length) if (!SED_COMMAND.test(script)) return false;
  return true;
}

function isPlainAwk(script: string): boolean {
  const printing = script.indexOf("print");
  const redirects = printing >= 0 && script.includes(">", printing);
  return (
    !redirects && !/system|getline|ARG[VC]|ENVIRON|SYMTAB|[@|]/.test(script.replaceAll("||", "").replaceAll("\\\n", ""))
  );
}

/** jq can print the environment, and load JSON files as modules. `.env` is a field. */
function isPlainJq(script: string): boolean {
  return !/(?<![\w".])(?:env|ENV|import|include|modulemeta)\b/.test(script);
}

/** By language: whether a script certainly does no more than work on the program's input. */
export const IS_PLAIN = { sed: isPlainSed, awk: isPlainAwk, jq: isPlainJq };
