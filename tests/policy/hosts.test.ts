import { expect, test } from "vitest";
import { rows, withTables } from "./support";

// These hosts are only judged, never contacted.
const { get } = withTables({
  hosts: {
    low: ["*.Docs.Example.", "bücher.example", "api.example:8443", "127.0.0.1:8080", "localhost:*"],
    medium: ["*"],
    deny: ["bad.example", "*.bad.example"],
  },
});
const named = withTables({
  hosts: { low: ["*.Docs.Example.", "bücher.example", "api.example:8443", "127.0.0.1:8080"] },
});

test.each(
  rows(String.raw`
    low    HTTPS://A.DOCS.EXAMPLE./x
    low    https://a.docs.example:443
    deny   http://a.docs.example:443
    low    https://user:word@a.docs.example/
    deny   https://a.docs.example@other.example/
    deny   https://a.docs.example\@other.example/
    deny   https://other.example/?https://a.docs.example
    deny   https://a.docs.example.other.example/
    deny   https://.docs.example/
    low    https://xn--bcher-kva.example
    low    https://BÜCHER。example
    low    http://api.example:8443
    deny   https://api.example
    low    http://0x7f.1:8080
    deny   a.docs.example
    deny   ws://a.docs.example`),
)("%s is %s", (url, tier) => expect(named.get(url)).toBe(tier));

test("a deny holds on every port, and a grant on the scheme's own", () => {
  expect(
    ["https://bad.example:9", "http://a.bad.example.", "https://ok.example:9", "https://ok.example"].map((url) =>
      get(url),
    ),
  ).toEqual(["deny", "deny", "deny", "medium"]);
});

const LOCAL =
  "127.0.0.1 127.1 2130706433 0177.0.0.1 0 [::1] [::] [::ffff:127.0.0.1] [::127.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] 10.1.2.3 172.31.0.1 192.168.0.1. 169.254.0.7 100.64.0.1 [fe80::1] [fd00::1] LOCALHOST. a.localhost ①②⑦.0.0.1";

test.each(LOCAL.split(" "))("neither * nor otherwise grants %s", (host) => {
  expect(withTables({ hosts: { low: ["*"], otherwise: "medium" } }).get(`http://${host}/`)).toBe("deny");
});

test("a local address passes a grant that spells it out", () => {
  expect([get("http://localhost:5173"), get("http://[::ffff:7f00:1]:8080"), get("http://203.0.113.9")]).toEqual([
    "low",
    "low",
    "medium",
  ]);
});
