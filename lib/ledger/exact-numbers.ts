const MAYBE_INEXACT = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;
const TOKEN = /\\.|"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
/** As many as any double needs. */
const DOUBLE_DIGITS = 17;

/** Turns the numbers that JSON.parse would change into strings of their digits. */
export function quoteInexactNumbers(json: string): string {
  if (!MAYBE_INEXACT.test(json)) return json;
  let isInString = false;
  return json.replace(TOKEN, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' || isExact(token) ? token : `"${token}"`;
  });
}

function isExact(literal: string): boolean {
  const value = Number(literal);
  if (String(value) === literal) return true;
  if (/^-?\d+$/.test(literal)) return Number.isSafeInteger(value);
  const digits = literal.replace(/[eE].*|\D/g, "").replace(/^0+/, "");
  return Number.isFinite(value) && (value !== 0 || digits === "") && !/[1-9]/.test(digits.slice(DOUBLE_DIGITS));
}
