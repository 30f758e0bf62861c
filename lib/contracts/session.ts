/** next-auth's encrypted cookie. It holds only `{ sid }`. */
export const SESSION_COOKIE = "gatehouse.session";

export const SESSION_SECONDS = 14 * 24 * 60 * 60;

export const MIN_PASSWORD_LENGTH = 10;

/** Derives the key that seals an identity on its way from next-auth to the API, apart from the cookie's. */
export const ASSERTION_SALT = "gatehouse identity";
