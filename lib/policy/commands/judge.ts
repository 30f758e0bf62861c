import type { Inquiry } from "@/lib/policy/inquiry";
import { Refusal } from "@/lib/policy/refusal";

export function judgeCommandLine(_inquiry: Inquiry, _line: string, _folders: unknown): void {
  throw new Refusal("Commands can't be judged yet.");
}

export function judgeArgv(inquiry: Inquiry, words: string[], folders: unknown): void {
  judgeCommandLine(inquiry, words.join(" "), folders);
}
