import { addressDetectors } from "./detectors/addresses";
import { assignmentDetectors } from "./detectors/assignments";
import { type CredentialKind, credentialKind, isCredentialValue } from "./detectors/credential-values";
import type { Detector } from "./detectors/detector";
import { hiddenTextDetectors } from "./detectors/hidden-text";
import { injectionDetectors } from "./detectors/injection";
import { numberDetectors } from "./detectors/numbers";
import { placedDetectors } from "./detectors/placed";
import { tokenDetectors } from "./detectors/tokens";
import { FOLD_TRIGGER, fold } from "./fold";
import { remembering } from "./remembering";

export interface Find {
  filter: string;
  start: number;
  end: number;
}

/** `label` is the key that the text stands under, which is context for it. */
export type Scanner = (text: string, label: string) => readonly Find[];

/** An admin's own filter, which reads the same plainly spelled text as the built-in ones. */
export type Search = (text: string, finds: Find[]) => void;

const DETECTORS = [
  ...tokenDetectors,
  ...assignmentDetectors,
  ...placedDetectors,
  ...numberDetectors,
  ...addressDetectors,
  ...injectionDetectors,
  ...hiddenTextDetectors,
];

const NOTHING: readonly Find[] = [];
/** Below this length, starting each detector costs more than one joint test for all their anchors. */
const SHORT_TEXT = 200;
const kindOfLabel = remembering<CredentialKind | undefined>(credentialKind);

function detect({ filter, anchor, locate }: Detector, text: string, label: string, finds: Find[]) {
  anchor.lastIndex = 0;
  for (let match = anchor.exec(text); match; match = anchor.exec(text)) {
    const range = locate(text, match, label);
    if (range) finds.push({ filter, start: range[0], end: range[1] });
    anchor.lastIndex = Math.max(match.index + 1, range?.[1] ?? 0);
  }
}

export function createScanner(filters: readonly string[], searches: readonly Search[] = []): Scanner {
  const chosen = DETECTORS.filter(({ filter }) => filters.includes(filter));
  const onOriginal = chosen.filter(({ filter }) => filter === "hidden_text");
  const onFolded = chosen.filter(({ filter }) => filter !== "hidden_text");
  const anyAnchor = new RegExp([FOLD_TRIGGER, ...chosen.map(({ anchor }) => anchor.source)].join("|"), "i");
  const readsLabels = filters.includes("secret");

  return (original, label) => {
    const kind = readsLabels && label ? kindOfLabel(label) : undefined;
    const isCredential = kind && isCredentialValue(kind, label, original);
    if (!isCredential && !searches.length && original.length < SHORT_TEXT && !anyAnchor.test(original)) return NOTHING;

    const finds: Find[] = [];
    const folded = fold(original);
    const text = folded?.text ?? original;
    for (const detector of onFolded) detect(detector, text, label, finds);
    for (const search of searches) search(text, finds);
    if (folded) {
      for (const find of finds) {
        find.start = folded.origin(find.start);
        find.end = folded.origin(find.end);
      }
    }
    for (const detector of onOriginal) detect(detector, original, label, finds);
    if (isCredential) finds.push({ filter: "secret", start: 0, end: original.length });
    return finds.length > 1 ? finds.sort(byPlace) : finds;
  };
}

export const byPlace = (a: Find, b: Find) => a.start - b.start || b.end - a.end;
