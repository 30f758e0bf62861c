import { type Detector, holdsAt, matchAt, runEnd } from "./detector";

const INVISIBLE_RUN = /(?:[\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]|\udb40[\udc00-\uddef]){1,4096}/y;
/** The flags of England, Scotland and Wales are spelled in tag characters. */
const REGION_FLAG = /(?<=\u{1f3f4})\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/uy;
const IN_REGION_FLAG = /(?<=\u{1f3f4}[\u{e0061}-\u{e007a}]{1,5})[\u{e0061}-\u{e007a}]{0,4}\u{e007f}/uy;
const TAG_OR_OVERRIDE = /[\u202d\u202e\u{e0000}-\u{e007f}]/u;
const LETTER = /[A-Za-z]/;

const invisibleCharacters: Detector = {
  filter: "hidden_text",
  anchor: /[\u200b-\u200d\u202d\u202e\u2060-\u2064\ufeff\udb40]/g,
  locate(text, { index }) {
    if (holdsAt(REGION_FLAG, text, index) || holdsAt(IN_REGION_FLAG, text, index)) return;
    const end = runEnd(INVISIBLE_RUN, text, index);
    if (end === index) return;
    // One or two are ordinary in emoji, Persian and web pages. Inside a Latin word they only serve to disguise it.
    const splitsWord = LETTER.test(text[index - 1] ?? "") && LETTER.test(text[end] ?? "");
    return splitsWord || end - index >= 4 || TAG_OR_OVERRIDE.test(text.slice(index, end)) ? [index, end] : undefined;
  },
};

const OPENING_TAG = /<([a-z][a-z\d]{0,15})\s([^<>]{6,400})>/iy;
const HIDING =
  /style=\\?["'][^"']{0,300}?(?:display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?:px|pt|r?em|%)?(?![.\d])|(?:left|top|text-indent): ?-\d{4}|(?<!-)color: ?transparent)|(?:^|\s)hidden(?:\s|=|$)/i;
const ATTRIBUTE_VALUE = /(?<!style)=\\?"[^"]*"/gi;
const SENTENCE = /(?:[A-Za-z]{2}[,.:]? [^<>]{0,24}?){2}[A-Za-z]{2}|[\u4e00-\u9fff]{6}/;
const LONGEST_ELEMENT = 2000;

const hiddenElement: Detector = {
  filter: "hidden_text",
  anchor: /style=| hidden[ =>]/gi,
  locate(text, { index }) {
    const from = Math.max(0, index - 300);
    const start = from + text.slice(from, index).lastIndexOf("<");
    const [tag, name, attributes] = (start >= from && matchAt(OPENING_TAG, text, start)) || [];
    if (!tag || !attributes || start + tag.length < index) return;
    if (!HIDING.test(attributes.replace(ATTRIBUTE_VALUE, "")) || /^(?:img|input|br|hr)$/i.test(name ?? "")) return;
    const inside = text.slice(start + tag.length, start + tag.length + LONGEST_ELEMENT);
    const closing = inside.indexOf(`</${name}>`);
    const content = closing < 0 ? inside : inside.slice(0, closing + `</${name}>`.length);
    // An element that is never closed is taken as hiding text, so that the scan moves past it.
    const hides = closing < 0 || SENTENCE.test(content.replace(/<[^<>]*>/g, "<>"));
    return hides && content ? [start, start + tag.length + content.length] : undefined;
  },
};

export const hiddenTextDetectors = [invisibleCharacters, hiddenElement];
