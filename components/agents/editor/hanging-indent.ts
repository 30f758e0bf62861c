import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** Deeper than this, a phone would have no room left for the text. */
const DEEPEST = 12;

function indentsIn({ state: { doc }, viewport }: EditorView) {
  const builder = new RangeSetBuilder<Decoration>();
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const hang = Math.min(text.search(/[^ ]|$/), DEEPEST) + 2;
    builder.add(from, from, Decoration.line({ attributes: { style: `--hang: ${hang}ch` } }));
  }
  return builder.finish();
}

/** In YAML the indent is the meaning, so the rest of a wrapped line must not start at the margin. */
export const hangingIndent = [
  ViewPlugin.define(
    (view) => ({
      indents: indentsIn(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.indents = indentsIn(update.view);
      },
    }),
    { decorations: ({ indents }) => indents },
  ),
  EditorView.theme({
    ".cm-line": { paddingLeft: "calc(6px + var(--hang, 0px))", textIndent: "calc(-1 * var(--hang, 0px))" },
  }),
];
