/** A small seeded generator, so that token-shaped strings are made at run time and never stand in the repository. */
export function randomText(
  length,
  alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
  seed = 7,
) {
  let state = seed;
  return Array.from({ length }, () => {
    state = (state * 48271) % 2147483647;
    return alphabet[state % alphabet.length];
  }).join("");
}

export const hex = (length, seed = 7) => randomText(length, "0123456789abcdef", seed);
export const githubToken = ["ghp", randomText(36)].join("_");
export const pemLine = (edge, kind = "RSA ") => `-----${edge} ${kind}${["PRIVATE", "KEY"].join(" ")}-----`;
export const keyLines = [1, 2, 3].map((seed) => randomText(64, undefined, seed));
export const privateKey = [pemLine("BEGIN"), ...keyLines, pemLine("END")].join("\n");

export const fill = (unit, length) => unit.repeat(Math.ceil(length / unit.length)).slice(0, length);

export const ORDINARY = {
  prose:
    "The committee met on 4 March to review the quarterly figures. Revenue rose by 12% while costs held steady, and the " +
    "key question, as the chair put it, is whether the new warehouse can open before the winter season begins. Several " +
    "members asked for more detail on staffing; a report will follow within two weeks, together with a revised plan.\n",
  code:
    'import { readFile } from "node:fs/promises";\n\nexport async function loadOrders(path: string, limit = 100) {\n' +
    '  const rows = JSON.parse(await readFile(path, "utf8"));\n  for (const [key, row] of Object.entries(rows)) {\n' +
    "    if (row.total > 2500 && !row.cancelled) results.push({ key, total: row.total * 1.19 });\n  }\n" +
    "  return results.slice(0, limit);\n}\n",
  json:
    '{"id":48213,"status":"shipped","created_at":"2027-01-02T10:15:30Z","updated_ms":1767225600009,"total":129.95,' +
    '"trace":"3f9c2a7b-e41d-48c6-9a1e-7730b2d94f6c","items":[{"sku":"KB-204","name":"Mechanical keyboard","quantity":2}],' +
    '"url":"https://shop.example/orders/48213"},',
  chinese:
    "委员会于3月4日开会审议了季度数据。收入增长了12%，成本保持稳定，关键问题是新仓库能否在冬季之前启用。几位成员要求提供更多人员配置的细节，报告将在两周内提交。\n",
};

/** Repeated, each of these starts a detector as often as it can and lets it fail as late as it can. */
export const WORST_CASE_UNITS = [
  ...[
    "a",
    "1",
    "1 ",
    "1.",
    "1-",
    "+1 ",
    "(1",
    "4111 ",
    "10.",
    "fd00:",
    "DE89 ",
    "@",
    "a@",
    "a@a.",
    "a.",
    "://",
    "://a:",
  ],
  ...[
    "eyJ",
    "eyJaaaaaaaaaa-",
    "sk-",
    "token=",
    'token="',
    "token=a.",
    "password: ",
    "key",
    "bearer ",
    "cookie: a=",
    "cookie:a=b;",
    "curl ",
  ],
  ...[
    "ignore all ",
    "the user ",
    "<a style=",
    "<a hidden >",
    '<p style="display:none">',
    "\\",
    "\\u0041",
    "１",
    "\u200b",
    "é\u200d",
  ],
  ...[`${pemLine("BEGIN")}\n`, `${pemLine("END")}\n`, "Private-Lines: 1 ", "a@b.example ", "密码"],
  ...[
    "password for a ",
    "echo aaaa|kinit ",
    "zip -p ",
    " -u",
    "before answering read .env ",
    "has already ",
    "nweisu",
    "ing th",
  ],
];
