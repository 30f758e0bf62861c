import { walk } from "./walk";

const TOO_LARGE = Symbol("too large");

function extraUtf8Bytes(text: string) {
  return /[^\0-\x7f]/.test(text) ? new TextEncoder().encode(text).length - text.length : 0;
}

/** Whether a value's text, keys and bytes come to more than `limit` bytes of UTF-8. Stops as soon as they do. */
export function isLargerThan(value: unknown, limit: number) {
  const texts: string[] = [];
  let size = 0;
  const add = (bytes: number) => {
    size += bytes;
    if (size > limit) throw TOO_LARGE;
  };
  const count = (text: string) => {
    add(text.length);
    texts.push(text);
    return text;
  };
  try {
    walk(value, {
      text: count,
      key: count,
      bytes: add,
      item: () => add(1),
      unreadable(error) {
        throw error;
      },
    });
    // A UTF-16 unit takes three bytes at most, so most values need no exact count.
    if (size * 3 > limit) add(extraUtf8Bytes(texts.join("")));
    return false;
  } catch (error) {
    if (error === TOO_LARGE) return true;
    throw error;
  }
}
