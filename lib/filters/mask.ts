import { PERSONAL_FILTERS, SECRET_FILTERS } from "./names";
import { marker, redact } from "./redact";
import { remembering } from "./remembering";
import { createScanner, type Scanner } from "./scan";
import { walk } from "./walk";

export interface Masked<T> {
  /** The value itself when it was clean. A masked number becomes a string. */
  value: T;
  /** Dotted paths, such as `items.0.email`. The value as a whole is "". */
  masked: string[];
}

const MAX_ROUNDS = 4;

function createMasker(filters: readonly string[]) {
  let scan: Scanner | undefined;

  // A marker changes what stands beside it, so mask until nothing is found: masking again then changes nothing.
  function maskText(original: string, label = "") {
    scan ??= createScanner(filters);
    let text = original;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const finds = scan(text, label);
      if (!finds.length) return text;
      text = redact(text, finds);
    }
    return marker("secret");
  }
  const maskKey = remembering(maskText);

  return <T>(value: T): Masked<T> => {
    const masked: string[] = [];
    const result = walk(value, {
      text(text, label, path) {
        const result = maskText(text, label);
        if (result !== text) masked.push(path.join("."));
        return result;
      },
      key: maskKey,
      renamed: (path) => masked.push(path.join(".")),
      unreadable(_error, path) {
        masked.push(path.join("."));
        return marker("unreadable");
      },
    });
    return { value: result as T, masked: masked.length > 1 ? [...new Set(masked)] : masked };
  };
}

/** Masks secrets and personal data. Private addresses stay, since an auditor must see which host an agent tried. */
export const maskForLog = createMasker([
  ...SECRET_FILTERS,
  ...PERSONAL_FILTERS.filter((name) => name !== "private_ip"),
]);

/** Masks secrets alone, for an approver who must see the real arguments. */
export const maskSecrets = createMasker(SECRET_FILTERS);
