import { isPlaceholder } from "./credential-values";
import { atStarts, type Detector, matchAt, type Range, runEnd } from "./detector";

const SAME_COMMAND = String.raw`[^\n|;]{0,200}?(?<= )`;
const WORD = String.raw`["']?([!#-&(-:<-[\]-~]{4,256})`;
/** A program that reads a password from a pipe. */
const ASKS = String.raw`(?:sudo )?(?:chpasswd|-S |passwd --stdin|kinit|[^\n|;]{0,200}--(?:password-stdin|with-token))`;

/** Credentials known only by where they stand: a fixed start, then what leads to the value. */
type Places = [start: string, rest: string][];

const AFTER_AN_OPTION: Places = [
  ["curl ", `${SAME_COMMAND}(?:-u ?|--user[ =])["']?[\\w.@-]{1,64}:${WORD}`],
  ["mysql", `\\w{0,5} ${SAME_COMMAND}-p${WORD}`],
  ["sshpass", ` -p ?${WORD}`],
  ["redis-cli ", `${SAME_COMMAND}(?:-a|--pass) ${WORD}`],
  ["htpasswd ", `-\\w{0,4}b\\w{0,4} \\S{1,200} \\S{1,64} ${WORD}`],
  [" login ", `(?<=(?:docker|podman|registry|oras|az|oc) login )${SAME_COMMAND}-p ?${WORD}`],
  ["mongo", `(?:sh|dump|restore|import|export)? ${SAME_COMMAND}-p ?${WORD}`],
  ["sqlcmd |bcp |ipmitool |mosquitto_[ps]ub |zip ", `${SAME_COMMAND}-P ?${WORD}`],
  ["ldap", `(?:search|add|modify|delete|passwd|whoami) ${SAME_COMMAND}-w ?(?!-)${WORD}`],
  ["smbclient |rpcclient ", `${SAME_COMMAND}(?:-U ?|--user=)["']?[\\w.\\\\/@-]{1,64}%${WORD}`],
  ["lftp ", `${SAME_COMMAND}-u ["']?[\\w.@-]{1,64},${WORD}`],
];
const PIPED: Places = [
  [
    "echo |printf ",
    `(?:-n |["']?%s["']? )?["']?(?:[\\w.-]{1,32}:)?([!#-&(-:<-[\\]-{}~]{4,256})(?=["']? ?\\| ?${ASKS})`,
  ],
];
const OTHERS: Places = [
  ["pass:", `(?<=-pass(?:in|out|word)? pass:)${WORD}`],
  ["machine ", `\\S{1,253}\\s{1,8}login \\S{1,128}\\s{1,8}password ${WORD}`],
  ["IDENTIFIED ", `(?:WITH \\w{1,40} )?BY ${WORD}`],
  ["identified ", `(?<=user \\S{1,80} identified )(?:with \\w{1,40} )?by ${WORD}`],
  ["sqlplus |expdp |impdp ", `(?:-\\w{1,8} ){0,3}\\w{1,64}/([!#-&(-?A-~]{4,128})`],
  ["ftp> ", `(?:user \\S{1,64}|(?:quote )?(?:pass|PASS)) ${WORD}`],
  ["rabbitmqctl ", `(?:add_user|change_password) \\S{1,64} ${WORD}`],
  ["storepass |keypass ", `(?<= -\\w{0,4}(?:store|key)pass )${WORD}`],
  // A line of .pgpass.
  [":5432:", `[\\w*.-]{1,63}:[\\w*.-]{1,63}:([!-~]{4,256})(?=\\s|$)`],
  ["requirepass ", WORD],
  ["masterauth ", WORD],
  ["-SecureString ", `(?:-String )?(?=["'])${WORD}`],
  [
    "BasicAuth\\(|Credentials?\\(|\\.login\\(",
    `(?:"[^"\\n]{1,64}"|'[^'\\n]{1,64}'|\\w{1,32}), ?(?=["'])${WORD}(?=["'])`,
  ],
  ["auth=\\(", `["'][^"'\\n]{1,64}["'], ?(?=["'])${WORD}`],
  ["(?:efine|etenv|etProperty)\\(", `["'][\\w.]{0,40}(?:PASSWORD|SECRET|TOKEN|_KEY|[Pp]assword)["'], ?(?=["'])${WORD}`],
  ["sig=", "(?<=[?&;]sig=)([\\w%+/-]{20,256})"],
  ["ignature=", "(?<=[?&;](?:X-Amz-S|X-Goog-S|S|s)ignature=)([\\w%+/~-]{20,1024})"],
];

function valueFinder(places: Places) {
  const place = new RegExp(places.map(([start, rest]) => `(?:${start})${rest}`).join("|"), "y");
  return (text: string, index: number): Range | undefined => {
    const [whole, ...values] = matchAt(place, text, index) ?? [];
    const value = values.find(Boolean);
    if (whole && value && !isPlaceholder(value)) return [index + whole.length - value.length, index + whole.length];
  };
}

const placedSecrets = atStarts(
  "secret",
  OTHERS.map(([start]) => start),
  valueFinder(OTHERS),
);

const LONGEST_LEAD = 280;

/** Searching all text for many programs' names is slow, so this looks back for the nearest from a rarer sign. */
function inCommand(anchor: RegExp, places: Places): Detector {
  const starts = new RegExp(places.map(([start]) => start).join("|"), "g");
  const valueAt = valueFinder(places);
  return {
    filter: "secret",
    anchor,
    locate(text, { index }) {
      const from = Math.max(0, index - LONGEST_LEAD);
      const lead = text.slice(from, index + 1);
      const line = lead.lastIndexOf("\n") + 1;
      // A value, such as the host mysql, may pass for the nearest.
      for (const start of [...lead.slice(line).matchAll(starts)].slice(-3).reverse()) {
        const range = valueAt(text, from + line + start.index);
        if (range && range[1] >= index - 2) return range;
      }
    },
  };
}

const commandSecrets = [
  inCommand(/ -(?:[pPuUwa]|-(?:user|pass)|\w{0,4}b)/g, AFTER_AN_OPTION),
  inCommand(new RegExp(String.raw`\|(?= ?${ASKS})`, "g"), PIPED),
];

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

export const placedDetectors = [...placedSecrets, ...commandSecrets, encodedKey, webKey];
