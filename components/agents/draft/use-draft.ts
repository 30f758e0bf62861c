import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/viewer";
import { toast } from "@/components/ui/toast";
import { useUnsavedGuard } from "@/components/ui/use-unsaved-guard";
import type { Draft } from "@/lib/contracts/drafts";
import { applyEdits, type PolicyEdit } from "@/lib/policy/editing/edits";
import { isObject, type JsonObject } from "@/lib/policy/json";
import { readDocument } from "@/lib/policy/reading/document";
import type { PolicyProblem } from "@/lib/policy/reading/problems";
import { Source } from "@/lib/policy/reading/source";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { DraftSession, type DraftState } from "./draft-session";

export interface Reading {
  /** What the text says, valid or not. Undefined while it has a syntax error, when edits by path are impossible. */
  readonly value: JsonObject | undefined;
  /** Defined when the text is a valid policy as it stands. */
  readonly document: PolicyDocument | undefined;
  readonly problems: readonly PolicyProblem[];
}

export interface AgentDraft extends DraftState, Reading {
  readonly agent: string;
  readonly environment: string;
  readonly readOnly: boolean;
  readonly unsaved: boolean;
  /** Failing tests and lint come from the server, and are empty until it has checked this very text. */
  readonly failures: readonly PolicyProblem[];
  readonly lint: readonly PolicyProblem[];
  readonly session: DraftSession;
  /** Shows at once, and is saved a moment later. */
  edit(edits: readonly PolicyEdit[]): void;
  /** The same for the whole text. */
  type(source: string): void;
}

/** The draft as the page first finds it. Give it to `useDraft`, in a component keyed by agent and environment. */
export function useInitialDraft(agent: string, environment: string) {
  return useQuery({
    queryKey: ["drafts", "initial", environment, agent],
    queryFn: () => api("GET /api/v1/drafts/{environment}/{agent}", { params: { environment, agent } }),
    staleTime: "static",
    gcTime: 0,
  });
}

export function useDraft(initial: Draft): AgentDraft {
  const { agent, environment } = initial;
  const [session] = useState(() => new DraftSession(api, initial));
  const state = useSyncExternalStore(session.subscribe, session.read);
  const unsaved = state.source !== state.saved.source;
  useQuery({
    queryKey: ["drafts", "sync", environment, agent],
    queryFn: async () => (await session.sync()).saved.revision,
    gcTime: 0,
  });
  useEffect(() => () => void session.sync().catch(() => {}), [session]);
  useUnsavedGuard(unsaved);
  const [settled, type] = useTyping(session, state.source);
  const reading = useMemo(() => readDraftText(settled, agent), [settled, agent]);
  const checked = useServerCheck(
    state.saved,
    !unsaved && reading.value !== undefined && settled.length <= CHECKED_CHARACTERS,
  );
  // The server knows more: it compiles the JSON Schemas, and pins those that the catalogue holds.
  const problems = checked && reading.value?.agent === agent ? checked.problems : reading.problems;

  function edit(edits: readonly PolicyEdit[]) {
    try {
      session.setSource(applyEdits(session.read().source, edits));
    } catch (error) {
      toast.failure(error);
    }
  }

  const notes = { problems, failures: checked?.failures ?? NONE, lint: checked?.lint ?? NONE };
  return {
    ...state,
    ...reading,
    ...notes,
    agent,
    environment,
    readOnly: !useCan("agents.write"),
    unsaved,
    session,
    edit,
    type,
  };
}

const NONE: readonly PolicyProblem[] = [];

/** Checking a larger text at every pause would hold up the server, so it waits for the review. */
const CHECKED_CHARACTERS = 100_000;
/** A larger text is too slow to read on each keystroke. */
const INSTANT_CHARACTERS = 20_000;
const PAUSE_MS = 300;

/** The text to read, which stands still while someone is typing into a large one. */
function useTyping(session: DraftSession, source: string) {
  const [held, setHeld] = useState<string>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  function type(text: string) {
    if (text.length > INSTANT_CHARACTERS) {
      setHeld(held ?? source);
      clearTimeout(timer.current);
      timer.current = setTimeout(() => setHeld(undefined), PAUSE_MS);
    }
    session.setSource(text);
  }

  return [held ?? source, type] as const;
}

function useServerCheck({ source, revision }: Draft, enabled: boolean) {
  const { data } = useQuery({
    queryKey: ["catalogue", "check", revision],
    queryFn: ({ signal }) => api("POST /api/v1/policies/check", { body: { source }, signal }),
    enabled,
    gcTime: 0,
  });
  return enabled ? data : undefined;
}

function readDraftText(text: string, agent: string): Reading {
  const source = new Source(text);
  if (source.problems.length > 0) return { value: undefined, document: undefined, problems: source.problems };
  const value = isObject(source.value) ? source.value : undefined;
  const result = readDocument(value ?? text, { check: (document) => nameProblems(document, agent) });
  if (result.ok) return { value, document: result.document, problems: [] };
  const problems = result.problems.map((problem) => ({ ...problem, ...source.locate(problem.path) }));
  return { value, document: undefined, problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)) };
}

function nameProblems(document: PolicyDocument, agent: string): PolicyProblem[] {
  if (document.agent === agent) return [];
  const remedy = `Write "agent: ${agent}", or make a new agent for it.`;
  return [{ message: `This is the policy of ${agent}, but it names ${document.agent}.`, remedy, path: ["agent"] }];
}
