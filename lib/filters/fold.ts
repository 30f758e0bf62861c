/** Text as detectors read it, and the way back to a place in the original. */
export interface Folded {
  text: string;
  origin(index: number): number;
}

const DISGUISED =
  /[\u00a0\u00ad\u2007-\u200d\u2010-\u2013\u202f\u2060\u2212\u3000\ufeff（）＋－．／０-９＝＠Ａ-Ｚ＿ａ-ｚ]|\\\\?u[\da-fA-F]{4}|\\\/|%40|\0(?:(?=[^\0]\0)|(?<=\0[^\0]\0))/g;
const INVISIBLE = /[\0\u00ad\u200b-\u200d\u2060\ufeff]/;

export const FOLD_TRIGGER = DISGUISED.source;

function plain(found: string): string {
  if (found === "%40") return "@";
  if (found === "\\/") return "/";
  if (found.length > 1) {
    return String.fromCharCode(Number.parseInt(found.slice(-4), 16)).replace(DISGUISED_CHARACTER, plain);
  }
  if (INVISIBLE.test(found)) return "";
  if (found > "\uff00") return String.fromCharCode(found.charCodeAt(0) - 0xfee0);
  return /\s/.test(found) ? " " : "-";
}

const DISGUISED_CHARACTER = new RegExp(DISGUISED.source);

/**
 * Spells full-width digits and letters, odd spaces and dashes and JSON's escapes plainly, and drops invisible
 * characters, among them the NUL beside each letter of UTF-16 that a tool read as UTF-8. A NUL by itself parts two
 * values, and stays. Gives nothing when the text is plain already.
 */
export function fold(original: string): Folded | undefined {
  if (!DISGUISED_CHARACTER.test(original)) return;
  const places: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = original.replace(DISGUISED, (found: string, index: number) => {
    const replacement = plain(found);
    if (replacement.length !== found.length) {
      // A dropped character belongs to what follows it, so a find never ends with one.
      places.push(index - shift + 1);
      shift += found.length - replacement.length;
      shifts.push(shift);
    }
    return replacement;
  });
  return {
    text,
    origin(index) {
      let low = 0;
      let high = places.length;
      while (low < high) {
        const middle = (low + high) >>> 1;
        if ((places[middle] ?? 0) <= index) low = middle + 1;
        else high = middle;
      }
      return index + (shifts[low - 1] ?? 0);
    },
  };
}
