import type { Args, HookEvent, Origin, Verdict } from "@/lib/runtime/hooks/protocol";

export type Payload = Record<string, unknown>;

/** Translates between one coding agent and Gatehouse. A hook loads this on every call, so it imports next to nothing. */
export interface Host {
  /** A reader for each event, by the host's name for it. One that gives nothing has nothing to record. */
  events: Record<string, (payload: Payload) => HookEvent | undefined>;
  origin(payload: Payload): Origin;
  /** What to print. */
  answer(event: HookEvent, verdict: Verdict, payload: Payload): object | undefined;
  /** What to print when there is nothing to say. */
  silence?: object;
}

export function isRecord(value: unknown): value is Payload {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function optionalText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function optionalNumber(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

export function requiredText(payload: Payload, name: string): string {
  const text = optionalText(payload[name]);
  if (text === undefined) throw new Error(`The event has no ${name}.`);
  return text;
}

export function argumentsOf(value: unknown): Args {
  if (!isRecord(value)) throw new Error("The event's tool_input is not an object.");
  return value;
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** For a host that can replace a result only by blocking it with a message. */
export function replacementOf({ refusal, result }: Verdict): string | undefined {
  if (refusal !== undefined || result === undefined) return refusal;
  return `The tool ran, and Gatehouse filtered its result:\n${asText(result)}`;
}
