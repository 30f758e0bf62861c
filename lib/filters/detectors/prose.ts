import { isFilePath, isPlaceholder, looksRandom } from "./credential-values";
import { matchAt, type Range } from "./detector";

/** A few words on what it is for, the verb, and the value: "… for the router is now X". */
const STATED =
  /(?: (?:for|of|to|on|für|pour|para|de)(?: [\p{L}\p{N}'’@.-]{1,32}){1,5}?)? (?:is|was|has been|ist|lautet|est|es|é)(?: now| set to| reset to| changed to)?:? ["'`]?([!#-&(-_a-~]{6,128})/uy;
/** "… changed to X" in Chinese, and a value that follows its name directly. */
const STATED_SHORTLY = /(?:[已被更修]{0,2}(?:改|重置|设置)[成为]了? ?| )([!#-&(-_a-~]{6,128})/y;
const NAME_WITH_NUMBER = /^[A-Za-z]+(?:[_.-]?[A-Za-z]+)?[_.-]?v?\d$|^(?:rfc|iso|sha|aes|utf|base|pbkdf|[a-z]s)-?\d/i;
const CODE = /[(<{[=]|:\/\/|^\d{4}-\d\d-|^--?[a-z]/;

/** Running text says much else about a password, so only what no word, date or name looks like counts. */
function isUnlikeWords(value: string, isPassword: boolean): boolean {
  if (isPlaceholder(value) || isFilePath(value) || CODE.test(value.replace(/=+$/, ""))) return false;
  if (!/[A-Za-z]/.test(value) || !/\d/.test(value)) return false;
  if (!isPassword) return value.length >= 20 && looksRandom(value);
  return !NAME_WITH_NUMBER.test(value) && !/^\d+-?[a-z]+(?:-[a-z]+)?$/.test(value);
}

/** The value that a sentence gives for the credential whose name ends at `nameEnd`. */
export function statedValue(text: string, nameEnd: number, isPassword: boolean): Range | undefined {
  const stated = matchAt(STATED, text, nameEnd);
  const [whole, written] = stated ?? matchAt(STATED_SHORTLY, text, nameEnd) ?? [];
  if (!whole || !written) return;
  const value = written.replace(/[.,;:)]+$/, "");
  const start = nameEnd + whole.length - written.length;
  const isCertain = isPassword && (stated !== null || whole[0] !== " ");
  return value.length >= 6 && isUnlikeWords(value, isCertain) ? [start, start + value.length] : undefined;
}
