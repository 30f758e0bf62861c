import { passesLuhn, passesMod11, passesMod97 } from "./checksums";
import { type Detector, holdsAt, leadIn, matchAt, type Range, rangeOf, startsWord } from "./detector";

// A decimal point, a sign or a hyphen inside a longer code, such as a UUID.
const JOINED_BEFORE = /(?<=\d\.|[\dA-Z]-|\d[a-f]{1,8}-|[_$¥€£#])/y;
const JOINED_AFTER = /[A-Za-z\d_]|\.\d|-[\dA-Fa-f]{2}/y;
const OTHER_NUMBER =
  /(?:(?<!b|rec)order|invoice|tracking|serial|ticket|txn|transaction|trace|\bref|reference|sku|isbn|imei|build|version|size|bytes|(?<!ac)count|total|amount|balance|offset|timestamp|_at|_[mn]s|seed|nonce|订单|单号|流水|编号|金额|序列)(?:[ _-]?(?:id|no|number|num))?[号码是为]{0,2}[ \t"'\\:：=#./-]{0,6}$/i;
const RECORD_ID = /(?:\b[iI][dD]|_id|_ID|[a-z]Id)s?[ \t"'\\:：=#[]{0,6}$/;
// No word counts as context inside a marker, such as [REDACTED:phone].
const PHONE_WORD =
  /(?:phone|mobile|\btel|\bcell|\bfax|whatsapp|\bcall(?: me| us)?(?: at| on)?|电话|手机|座机|传真|致电|拨打|热线)(?:[ _-]?(?:number|no|num))?(?: is)?[号码是为]{0,3}[\s"'\\:：=#.>]{0,6}$/i;
const CARD_WORD = /(?:card(?!\])|\bpan\b|卡)[^\d\n]{0,16}$/i;

const digitsOf = (text: string) => text.replace(/\D/g, "");

function standsAlone(text: string, [start, end]: Range) {
  return startsWord(text, start) && !holdsAt(JOINED_BEFORE, text, start) && !holdsAt(JOINED_AFTER, text, end);
}

const isOtherNumber = (before: string) => OTHER_NUMBER.test(before) || RECORD_ID.test(before);

/** The networks' ranges and lengths. None starts with 1, as every timestamp does. */
const CARD_NUMBER =
  /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}|35[2-8]\d{13}|(?:6011|64[4-9]\d|65\d\d)\d{12}|62\d{14,17})$/;
const CARD_SHAPES = [
  /\d{4}([ -])\d{4}\1\d{4}\1\d{4}\1\d{3}/y,
  /\d{4}([ .-])\d{4}\1\d{4}\1\d{4}/y,
  /\d{4}([ -])\d{6}\1\d{4,5}/y,
  /\d{13,19}/y,
];

const card: Detector = {
  filter: "card",
  anchor: /[2-6]\d\d\d[\d .-]\d\d\d[\d .-]{5}/g,
  locate(text, { index }, label) {
    if (!startsWord(text, index)) return;
    for (const shape of CARD_SHAPES) {
      const match = matchAt(shape, text, index);
      if (!match || !standsAlone(text, rangeOf(match))) continue;
      const digits = digitsOf(match[0]);
      if (!CARD_NUMBER.test(digits) || !passesLuhn(digits)) continue;
      const before = leadIn(text, index, label);
      const rare = !match[1] && digits.length < 15;
      if (CARD_WORD.test(before) || !(rare || isOtherNumber(before))) return rangeOf(match);
    }
  },
};

const CN_ID =
  /(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])\d{4} ?(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]) ?\d{3}[\dXx]/y;

const chineseId: Detector = {
  filter: "cn_id",
  anchor: /\d\d\d\d\d\d ?(?:19|20)\d\d[01]\d[0-3]\d/g,
  locate(text, { index }, label) {
    const match = matchAt(CN_ID, text, index);
    if (!match || !standsAlone(text, rangeOf(match))) return;
    const before = leadIn(text, index, label);
    // A mistyped number is still someone's, when the text says what it is.
    if (/身份证[^\d\n]{0,8}$/.test(before)) return rangeOf(match);
    if (passesMod11(match[0].replaceAll(" ", "")) && !OTHER_NUMBER.test(before)) return rangeOf(match);
  },
};

const COUNTRIES_BY_IBAN_LENGTH: Record<number, string> = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};
const IBAN_LENGTHS = new Map(
  Object.entries(COUNTRIES_BY_IBAN_LENGTH).flatMap(([length, codes]) =>
    codes.split(" ").map((code) => [code, Number(length)] as const),
  ),
);

const iban: Detector = {
  filter: "iban",
  anchor: /\b[A-Za-z][A-Za-z]\d\d[ -]?[A-Za-z\d]{4}|\\n[A-Z][A-Z]\d\d/g,
  locate(text, { index }) {
    const start = text[index] === "\\" ? index + 2 : index;
    const length = IBAN_LENGTHS.get(text.slice(start, start + 2).toUpperCase());
    if (!length) return;
    let compact = "";
    let end = start;
    for (; compact.length < length && end < start + 2 * length; end++) {
      if (text[end] !== " " && text[end] !== "-") compact += text[end] ?? "?";
    }
    return passesMod97(compact) && !/[A-Za-z\d]/.test(text[end] ?? "") ? [start, end] : undefined;
  },
};

const CN_MOBILE = /(?:(?:\(\+?86\)|(?:\+|00)?86)[ -]?)?1[3-9]\d([ -]?)\d{4}\1\d{4}/y;
const NATIONAL =
  /(?:\(0[1-9]\d{1,2}\) ?|0[1-9]\d{1,2}-)[2-9]\d{2,3}[ -]?\d{4}|(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ -]|[2-9]\d\d([.-])[2-9]\d\d\1)\d{4}/y;
const INTERNATIONAL = /\(?\+[1-9]\d{0,14}\)?(?:[ .-]?\(\d{1,4}\)\d{0,8}|[ .-]\d{1,10}){0,6}/y;
const ANY_PHONE = /(?:\(\d{1,5}\) ?)?\d{1,15}(?:[ .-]\d{2,8}){0,5}/y;
const NOT_A_PHONE =
  /^\+?\d+\.\d+$|^\+?(?:19|20)\d\d[.-]\d\d[.-]\d\d(?!\d)|^\+?\d{1,3}(?:\.\d{1,3}){3}$|^\+\d{1,3}(?: 000)+$/;
/** Digits in all, for the country codes whose numbers have one length. Others have 10 to 13. */
const FIXED_LENGTHS = /^(?:[17]\d{10}|86\d{10,11}|(?:45|47|65)\d{8}|(?![17]|86)\d{10,13})$/;

function internationalAt(text: string, index: number): Range | undefined {
  let found = matchAt(INTERNATIONAL, text, index)?.[0];
  if (!found || NOT_A_PHONE.test(found)) return;
  // Another number may follow after a space.
  while (!FIXED_LENGTHS.test(digitsOf(found.replace("(0)", "")))) {
    if (!found.includes(" ")) return;
    found = found.slice(0, found.lastIndexOf(" "));
  }
  return [index, index + found.length];
}

function phoneAt(text: string, index: number, label: string): Range | undefined {
  const known = matchAt(CN_MOBILE, text, index) ?? matchAt(NATIONAL, text, index);
  const range = known ? rangeOf(known) : internationalAt(text, index);
  const before = leadIn(text, index, label);
  if (range && standsAlone(text, range) && (text[index] === "+" || !isOtherNumber(before))) return range;
  if (!PHONE_WORD.test(before)) return;
  const match = known ?? matchAt(ANY_PHONE, text, text[index] === "+" ? index + 1 : index);
  if (!match || NOT_A_PHONE.test(match[0])) return;
  const [, end] = rangeOf(match);
  const { length } = digitsOf(match[0]);
  return length >= 7 && length <= 15 && !holdsAt(JOINED_AFTER, text, end) ? [index, end] : undefined;
}

const phone: Detector = {
  filter: "phone",
  // Written out, since V8 skips ahead through text far faster on a row of classes than on a counted one.
  anchor: new RegExp(`[\\d+(]${"[\\d+ ().-]".repeat(6)}(?<!\\d\\d.{6})`, "g"),
  locate: (text, { index }, label) => phoneAt(text, index, label),
};

export const numberDetectors = [chineseId, card, iban, phone];
