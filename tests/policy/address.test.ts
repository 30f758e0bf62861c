import fc from "fast-check";
import { expect, test } from "vitest";
import { parseUrl } from "@/lib/policy/hosts/address";

const glued = (words, maxLength) =>
  fc.array(fc.constantFrom(...words.split(" ")), { minLength: 1, maxLength }).map((parts) => parts.join(""));
const url = fc
  .tuple(
    fc.constantFrom("http://", "https://", "HTTPS://"),
    glued("a B api. Example. . - 0 1 0x7f 0X1 xn-- XN-- localhost LocalHost @ : 80 \\ %41 é K", 6),
    fc.constantFrom("", "/", "/a@b.example", "?q=\\", "#@c.example"),
  )
  .map((parts) => parts.join(""));

test("a URL is refused, or has the host and port that fetch would contact", () => {
  let accepted = 0;
  const agrees = fc.property(url, (text) => {
    let address;
    try {
      address = parseUrl(text);
    } catch (refusal) {
      expect(refusal).not.toBeInstanceOf(Error);
      return;
    }
    accepted++;
    const { hostname, port, protocol } = new URL(text);
    expect(address).toMatchObject({
      host: hostname.replace(/\.$/, ""),
      port: Number(port || (protocol === "https:" ? 443 : 80)),
    });
    if (/(^|\.)localhost\.?$/.test(hostname)) expect(address.isLocal).toBe(true);
  });
  fc.assert(agrees, { seed: 20_270_104, numRuns: 5000 });
  expect(accepted).toBeGreaterThan(1000);
});
