import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";

/** One of OWASP's equivalent settings for scrypt: 32 MB a hash. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const MAX_MEMORY = 256 * 1024 * 1024;

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const hash = await stretch(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt, hash.toString("base64url")].join("$");
}

/** Takes as long for an account that doesn't exist, so that timing doesn't tell which do. */
export async function passwordMatches(password: string, stored: string | null | undefined): Promise<boolean> {
  if (!stored) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", hash = ""] = stored.split("$");
  const actual = await stretch(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(actual, Buffer.from(hash, "base64url"));
}

function stretch(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: MAX_MEMORY }, (error, hash) =>
      error ? reject(error) : resolve(hash),
    ),
  );
}
