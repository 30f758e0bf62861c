import { Fingerprint } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { hasKeyboard } from "@/components/ui/has-keyboard";
import { Textarea } from "@/components/ui/input";
import { Kbd } from "@/components/ui/kbd";
import { VisibleText } from "@/components/ui/visible-text";
import { ApiError } from "@/lib/client";
import type { Approval } from "@/lib/contracts/approvals";
import { justificationFault } from "@/lib/contracts/justification";
import { ArgumentsEditor } from "./arguments-editor";
import { applyTyped, type Typed } from "./edited-arguments";
import { useAnswer } from "./queries";
import { useKeptText } from "./use-kept-text";
import { useKeys } from "./use-keys";
import { useSettled } from "./use-settled";
import { argumentsOf, fieldsOf } from "./wording";

type Mode = "approve" | "edit" | "reject";

/** Under the thumb. What is typed here is kept until the server has taken it. */
export function AnswerBar({ approval, onAnswered }: { approval: Approval; onAnswered: () => void }) {
  const { id, digest, status, passkey, cannot_answer, cannot_approve } = approval;
  const [justification, setJustification] = useKeptText(`justification ${id}`);
  const [note, setNote] = useKeptText(`note ${id}`);
  const [edit, setEdit] = useKeptText(`edit ${id}`);
  const [mode, setMode] = useState<Mode>(edit ? "edit" : note ? "reject" : "approve");
  const [allowRetry, setAllowRetry] = useState(false);
  const [readDigest, setReadDigest] = useState(digest);
  const [isAskedWhy, setAskedWhy] = useState(justification !== "");
  const justificationBox = useRef<HTMLTextAreaElement>(null);
  const answer = useAnswer(approval);
  const isReady = useSettled(`${mode} ${readDigest}`) && !answer.isPending;

  const original = fieldsOf(argumentsOf(approval));
  const typed: Typed = JSON.parse(edit || "{}");
  const { args, faults } = applyTyped(original, typed);
  const needsWhy = approval.tier === "high" || isAskedWhy;
  const isOpen = status === "pending" && !cannot_answer;
  const isStale = readDigest !== digest;
  const mayApprove = !isStale && (mode === "edit" ? faults.size === 0 : !cannot_approve);
  const mayEdit = Object.keys(original).length > 0;

  function send() {
    if (!isReady || (mode !== "reject" && !mayApprove)) return;
    const body =
      mode === "reject"
        ? ({ decision: "reject", justification: note, allow_retry: allowRetry } as const)
        : ({
            decision: "approve",
            digest,
            justification: needsWhy ? justification : undefined,
            args: mode === "edit" ? args : undefined,
          } as const);
    answer.mutate(body, {
      onSuccess() {
        for (const clear of [setJustification, setNote, setEdit]) clear("");
        onAnswered();
      },
      onError: (error) => isAboutJustification(error) && setAskedWhy(true),
    });
  }

  function switchTo(next: Mode) {
    answer.reset();
    if (mode === "edit") setEdit("");
    if (mode === "reject") setNote("");
    setMode(next);
  }

  const keysAct = isOpen && mode === "approve" && !answer.isPending;
  useKeys({
    a: keysAct && (() => (needsWhy ? justificationBox.current?.focus() : send())),
    e: keysAct && mayEdit && (() => switchTo("edit")),
    r: keysAct && (() => switchTo("reject")),
  });
  const sendOnControlEnter = (event: KeyboardEvent) =>
    event.key === "Enter" && (event.metaKey || event.ctrlKey) && send();

  if (!isOpen) {
    const unsent = [justification, note].filter(Boolean).join("\n");
    if (!cannot_answer && !answer.error && !unsent) return null;
    return (
      <Bar>
        {cannot_answer && <Callout>{cannot_answer}</Callout>}
        <ErrorCallout error={answer.error} />
        {unsent && <VisibleText text={`You had written: ${unsent}`} className="text-muted" />}
      </Bar>
    );
  }

  const whyError = isAboutJustification(answer.error) ? answer.error.message : undefined;
  const cancel = (
    <Button size="lg" disabled={answer.isPending} onClick={() => switchTo("approve")}>
      Cancel
    </Button>
  );
  return (
    <Bar onKeyDown={sendOnControlEnter}>
      {mode === "edit" && (
        <div className="-m-1 flex max-h-[36dvh] flex-col gap-3 overflow-y-auto p-1">
          <p className="text-muted text-xs">The edited call is judged again, and the agent is told what ran.</p>
          <ArgumentsEditor
            original={original}
            typed={typed}
            faults={faults}
            onChange={(next) => setEdit(JSON.stringify(next))}
          />
        </div>
      )}
      {mode === "reject" && (
        <div>
          <Field label="Note to the agent">
            <Textarea
              autoFocus={hasKeyboard()}
              rows={2}
              maxLength={2000}
              placeholder="Optional"
              value={note}
              onChange={(event) => setNote(event.target.value)}
            />
          </Field>
          <Checkbox
            className="md:mt-3"
            label="Let it try again with other arguments"
            hint="Otherwise this tool is denied for the rest of the task."
            checked={allowRetry}
            onChange={(event) => setAllowRetry(event.target.checked)}
          />
        </div>
      )}
      {mode === "approve" && cannot_approve && <Callout>{cannot_approve}</Callout>}
      {needsWhy && (mode === "edit" || (mode === "approve" && !cannot_approve)) && (
        <Field
          label="Justification"
          error={whyError}
          hint={!whyError && justification && justificationFault(justification)}
        >
          <Textarea
            ref={justificationBox}
            rows={2}
            maxLength={2000}
            placeholder="What did you check?"
            value={justification}
            onChange={(event) => {
              setJustification(event.target.value);
              if (whyError) answer.reset();
            }}
          />
        </Field>
      )}
      {isStale && mode !== "reject" && (
        <Callout
          role="alert"
          tone="warning"
          action={<Button onClick={() => setReadDigest(digest)}>I have read it</Button>}
        >
          Another approver edited this call while you had it open. Read its arguments again.
        </Callout>
      )}
      {!whyError && <ErrorCallout error={answer.error} />}
      <div className="flex gap-2 max-md:*:last:flex-1 md:justify-end">
        {mode === "approve" ? (
          <>
            <Button size="lg" disabled={answer.isPending} onClick={() => switchTo("reject")}>
              Reject <Kbd aria-hidden>R</Kbd>
            </Button>
            {mayEdit && (
              <Button size="lg" disabled={answer.isPending} onClick={() => switchTo("edit")}>
                Edit <Kbd aria-hidden>E</Kbd>
              </Button>
            )}
          </>
        ) : (
          cancel
        )}
        {mode === "reject" ? (
          <Button size="lg" variant="danger" disabled={!isReady} pending={answer.isPending} onClick={send}>
            Send rejection
          </Button>
        ) : (
          <Button
            size="lg"
            variant="primary"
            disabled={!isReady || !mayApprove}
            pending={answer.isPending}
            onClick={send}
          >
            {passkey && <Fingerprint />}
            {mode === "edit" ? "Approve as edited" : "Approve"}
            <Kbd aria-hidden>{mode === "edit" || needsWhy ? "Ctrl ↵" : "A"}</Kbd>
          </Button>
        )}
      </div>
    </Bar>
  );
}

function isAboutJustification(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === "justification_required";
}

function Bar({ children, onKeyDown }: { children: ReactNode; onKeyDown?: (event: KeyboardEvent) => void }) {
  return (
    <fieldset
      aria-label="Your answer"
      onKeyDown={onKeyDown}
      className="sticky bottom-(--bottom-bar) z-10 min-w-0 border-t bg-surface"
    >
      <div className="mx-auto flex max-w-3xl flex-col gap-3 px-4 py-3 md:px-8">{children}</div>
    </fieldset>
  );
}
