"use client";

import { autocompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { foldGutter } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";
import { cn } from "@/components/ui/cn";
import { completePolicy } from "./completion";
import { hangingIndent } from "./hanging-indent";
import { theme } from "./theme";

export interface LineNote {
  message: string;
  remedy?: string;
  line?: number;
  column?: number;
}

export interface EditorHandle {
  goToLine(line: number): void;
}

type YamlEditorProps = {
  label: string;
  value: string;
  /** Without it, the text is read-only. */
  onChange?: (value: string) => void;
  problems?: readonly LineNote[];
  warnings?: readonly LineNote[];
  className?: string;
  ref?: Ref<EditorHandle>;
};

const fromOutside = Annotation.define<true>();
const NO_PROBLEMS: readonly LineNote[] = [];

export function YamlEditor({
  label,
  value,
  onChange,
  problems = NO_PROBLEMS,
  warnings = NO_PROBLEMS,
  className,
  ref,
}: YamlEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const readOnly = !onChange;
  const currentValue = useEffectEvent(() => value);
  const report = useEffectEvent((text: string) => onChange?.(text));

  useEffect(() => {
    const editor = new EditorView({
      parent: host.current ?? undefined,
      doc: currentValue(),
      extensions: [
        lineNumbers(),
        lintGutter(),
        foldGutter(),
        highlightSpecialChars(),
        highlightActiveLine(),
        history(),
        yaml(),
        theme,
        autocompletion({ override: [completePolicy], icons: false }),
        keymap.of([...completionKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.lineWrapping,
        hangingIndent,
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ transactions, state }) => {
          if (transactions.some((step) => step.docChanged && !step.annotation(fromOutside)))
            report(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, readOnly]);

  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const changes = difference(editor.state.doc.toString(), value.replace(/\r\n?/g, "\n"));
    // Kept out of the history, so that Undo never takes back a colleague's edit.
    if (changes) editor.dispatch({ changes, annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)] });
    const diagnostics = [
      ...problems.map((note) => diagnosticOf(editor.state.doc, note, "error")),
      ...warnings.map((note) => diagnosticOf(editor.state.doc, note, "warning")),
    ];
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [value, problems, warnings]);

  useImperativeHandle(ref, () => ({
    goToLine(line) {
      const editor = view.current;
      if (!editor) return;
      const { from, to } = lineAt(editor.state.doc, line);
      editor.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
      editor.focus();
    },
  }));

  return <div ref={host} className={cn("min-w-0 overflow-hidden text-base md:text-[13px]", className)} />;
}

function lineAt(text: Text, line: number) {
  return text.line(Math.min(Math.max(line, 1), text.lines));
}

function diagnosticOf(
  text: Text,
  { message, remedy, line = 1, column = 1 }: LineNote,
  severity: Diagnostic["severity"],
): Diagnostic {
  const { from, to } = lineAt(text, line);
  const start = from + column - 1;
  return { from: start < to ? start : from, to, severity, message: [message, remedy].join(" ").trim() };
}

/** Only the part that differs is replaced, so the cursor and the scroll position stay. */
function difference(before: string, after: string) {
  if (before === after) return undefined;
  const shared = Math.min(before.length, after.length);
  let head = 0;
  while (head < shared && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shared && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
