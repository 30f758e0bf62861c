import { type Detector, holdsAt, leadIn, matchAt, rangeOf, startsWord } from "./detector";

const LOCAL_PART = /(?<=([\w\u00c0-\u024f](?:[\w.%+\u00c0-\u024f-]|(?<=[A-Za-z])'(?=[A-Za-z])){0,63}))/y;
const DOMAIN = /(?:[A-Za-z\d\u00c0-\u024f][A-Za-z\d\u00c0-\u024f-]{0,62}\.){1,8}([A-Za-z]{2,24})(?![A-Za-z\d(])/y;
const FILE_TYPE =
  /^(?:png|jpe?g|gif|svg|webp|avif|ico|css|[cm]?js|tsx?|jsx|json|ya?ml|html|txt|tgz|patch|service|socket|timer)$/i;
const URL_USER = /(?<=:\/\/(?:[^\s/@]{0,128}:\]?)?)/y;
const REMOTE_PATH = /:[/~]|:[\w.-]{1,64}\//y;
const REMOTE_LOGIN = /\b(?:ssh|scp|sftp) (?:-\S+ (?:\S+ )?)*$/;

const email: Detector = {
  filter: "email",
  anchor: /@/g,
  locate(text, { index }) {
    const domain = matchAt(DOMAIN, text, index + 1);
    const local = domain && matchAt(LOCAL_PART, text, index)?.[1];
    if (!local || FILE_TYPE.test(domain[1] ?? "")) return;
    let start = index - local.length;
    const [, end] = rangeOf(domain);
    if (text[start - 1] === "\\" && /^[nrt]./.test(local)) start++;
    if (local === "git" || holdsAt(URL_USER, text, start) || holdsAt(REMOTE_PATH, text, end)) return;
    return REMOTE_LOGIN.test(leadIn(text, start, "")) ? undefined : [start, end];
  },
};

const OCTET = "\\.(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const PRIVATE_V4 = new RegExp(
  `(?<!\\d\\.)(?:10${OCTET}|172\\.(?:1[6-9]|2\\d|3[01])|192\\.168|169\\.254|100\\.(?:6[4-9]|[7-9]\\d|1[01]\\d|12[0-7]))${OCTET}${OCTET}(?![A-Za-z\\d]|\\.\\d)`,
  "y",
);
const VERSION_WORD =
  /(?:version|\bver|\bv|build|release|firmware|driver|section|版本号?)[\s"'\\:：=.]{0,5}$|[a-z][=>~]=$|[a-z][-/]$/i;

const privateV4: Detector = {
  filter: "private_ip",
  anchor: /1(?:00?|72|92|69)\.\d/g,
  locate(text, { index }, label) {
    const match = matchAt(PRIVATE_V4, text, index);
    if (!match || !startsWord(text, index)) return;
    // Only 10.x.y.z is a likely version.
    return match[0].startsWith("10.") && VERSION_WORD.test(leadIn(text, index, label)) ? undefined : rangeOf(match);
  },
};

const PRIVATE_V6 =
  /(?<![\w:])f[\da-f]{3}(?:(?::[\da-f]{1,4}){7}|(?::[\da-f]{1,4}){0,6}:(?::[\da-f]{1,4}){1,6})(?!\w)/iy;

const privateV6: Detector = {
  filter: "private_ip",
  anchor: /f(?:[cd][\da-f][\da-f]|e80):/gi,
  locate(text, { index }) {
    const match = matchAt(PRIVATE_V6, text, index);
    return match ? rangeOf(match) : undefined;
  },
};

export const addressDetectors = [email, privateV4, privateV6];
