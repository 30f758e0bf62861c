import { isPlaceholder } from "./credential-values";
import { type Detector, matchAt, runEnd } from "./detector";

const SAME_COMMAND = String.raw`[^\n|;]{0,200}?(?<= )`;
const WORD = String.raw`["']?([!#-&(-:<-[\]-~]{4,256})`;

/** Credentials known only by where they stand: a fixed start, then what leads to the value. */
const PLACES: [start: string, rest: string][] = [
  ["curl ", `${SAME_COMMAND}(?:-u ?|--user[ =])["']?[\\w.@-]{1,64}:${WORD}`],
  ["mysql", `\\w{0,5} ${SAME_COMMAND}-p${WORD}`],
  ["sshpass", ` -p ?${WORD}`],
  ["redis-cli ", `${SAME_COMMAND}(?:-a|--pass) ${WORD}`],
  ["htpasswd ", `-\\w{0,4}b\\w{0,4} \\S{1,200} \\S{1,64} ${WORD}`],
  [" login ", `(?<=(?:docker|podman|registry|oras|az|oc) login )${SAME_COMMAND}-p ?${WORD}`],
  ["pass:", `(?<=-pass(?:in|out|word)? pass:)${WORD}`],
  ["machine ", `\\S{1,253}\\s{1,8}login \\S{1,128}\\s{1,8}password ${WORD}`],
  ["IDENTIFIED ", `(?:WITH \\w{1,40} )?BY ${WORD}`],
  ["identified ", `(?<=user \\S{1,80} identified )(?:with \\w{1,40} )?by ${WORD}`],
  ["requirepass ", WORD],
  ["masterauth ", WORD],
  ["-SecureString ", `(?:-String )?(?=["'])${WORD}`],
  ["auth=\\(", `["'][^"'\\n]{1,64}["'], ?(?=["'])${WORD}`],
  ["(?:efine|etenv|etProperty)\\(", `["'][\\w.]{0,40}(?:PASSWORD|SECRET|TOKEN|_KEY|[Pp]assword)["'], ?(?=["'])${WORD}`],
  ["sig=", "(?<=[?&;]sig=)([\\w%+/-]{20,256})"],
  ["ignature=", "(?<=[?&;](?:X-Amz-S|X-Goog-S|S|s)ignature=)([\\w%+/~-]{20,1024})"],
];

const PLACE = new RegExp(PLACES.map(([start, rest]) => start + rest).join("|"), "y");

const placedSecret: Detector = {
  filter: "secret",
  anchor: new RegExp(PLACES.map(([start]) => start).join("|"), "g"),
  locate(text, { index }) {
    const [whole, ...values] = matchAt(PLACE, text, index) ?? [];
    const value = values.find(Boolean);
    if (whole && value && !isPlaceholder(value)) return [index + whole.length - value.length, index + whole.length];
  },
};

const BASE64_RUN = /[A-Za-z0-9+/]+=*/y;
const HEADER_LENGTH = 56;

/** A whole key file in base64, as Kubernetes secrets and CI variables hold it. The anchor spells `-----BEGIN`. */
const encodedKey: Detector = {
  filter: "private_key",
  anchor: /LS0tLS1CRUdJTi/g,
  locate(text, { index }) {
    const header = text.slice(index, index + HEADER_LENGTH);
    if (!/^[A-Za-z0-9+/]{56}$/.test(header) || !atob(header).includes("PRIVATE KEY")) return;
    return [index, runEnd(BASE64_RUN, text, index)];
  },
};

const PRIVATE_PART = /"(?:d|p|q|dp|dq|qi|k)": ?"([\w-]{32,2048})"/y;
const LONGEST_WEB_KEY = 4096;

/** The private members of a JSON Web Key. */
const webKey: Detector = {
  filter: "private_key",
  anchor: /"(?:d[pq]?|p|qi?|k)": ?"/g,
  locate(text, { index }) {
    const [whole, value] = matchAt(PRIVATE_PART, text, index) ?? [];
    if (!whole || !value) return;
    const isKey = text.slice(Math.max(0, index - LONGEST_WEB_KEY), index + LONGEST_WEB_KEY).includes('"kty"');
    return isKey ? [index + whole.length - value.length - 1, index + whole.length - 1] : undefined;
  },
};

export const placedDetectors = [placedSecret, encodedKey, webKey];
