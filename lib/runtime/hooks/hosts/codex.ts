import { denial, SHARED_EVENTS, subagentOf, toolUseOf } from "./claude-code";
import { type Host, optionalText, replacementOf, requiredText } from "./host";

/**
 * Codex runs the original call when it doesn't understand an answer, and its versions differ on changed arguments.
 * So it is told only what all of them know: to go on, or not.
 */
export const codex: Host = {
  events: {
    ...SHARED_EVENTS,
    PreToolUse: (payload) => ({ kind: "call", ...toolUseOf(payload) }),
    PostToolUse: (payload) => ({ kind: "result", ...toolUseOf(payload), result: payload.tool_response }),
  },

  origin: (payload) => ({
    session: requiredText(payload, "session_id"),
    // A sub-agent's turns have ids of their own, but belong to the user's prompt.
    prompt: subagentOf(payload) ? undefined : optionalText(payload.turn_id),
    cwd: requiredText(payload, "cwd"),
    subagent: subagentOf(payload),
  }),

  answer(event, verdict) {
    if (event.kind === "call") return verdict.refusal ? denial(verdict.refusal) : undefined;
    const reason = replacementOf(verdict);
    return reason ? { decision: "block", reason } : undefined;
  },

  silence: {},
};
