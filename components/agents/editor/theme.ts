import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const color = (name: string) => `var(--color-${name})`;
const tint = (name: string, percent: number) => `color-mix(in srgb, ${color(name)} ${percent}%, transparent)`;

const frame = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", color: color("ink") },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6", flex: "1" },
  ".cm-content": { padding: "8px 0", minHeight: "10rem", caretColor: color("ink") },
  ".cm-gutters": { background: "transparent", color: color("muted"), border: "none", paddingLeft: "4px" },
  ".cm-activeLine": { background: "transparent" },
  "&.cm-focused .cm-activeLine": { background: tint("accent", 8) },
  ".cm-foldPlaceholder": { background: color("hover"), color: color("muted"), border: "none" },
  ".cm-searchMatch": { background: tint("medium", 25) },
  ".cm-panels": { background: color("subtle"), color: color("ink"), borderColor: color("line") },
  ".cm-textfield, .cm-button": { background: color("surface"), border: `1px solid ${color("line-strong")}` },
  ".cm-tooltip": {
    background: color("raised"),
    border: `1px solid ${color("line")}`,
    borderRadius: "6px",
    boxShadow: "var(--shadow-overlay)",
    maxWidth: "min(28rem, 90vw)",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: color("accent-soft"), color: color("ink") },
  ".cm-diagnostic-error": { borderLeftColor: color("deny") },
  ".cm-diagnostic-warning": { borderLeftColor: color("medium") },
  ".cm-line:has(.cm-lintRange-error)": { background: color("deny-soft") },
});

const highlighting = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: color("accent") },
  { tag: tags.string, color: color("low") },
  { tag: tags.comment, color: color("muted"), fontStyle: "italic" },
  { tag: [tags.punctuation, tags.separator, tags.bracket], color: color("muted") },
]);

export const theme = [frame, syntaxHighlighting(highlighting)];
