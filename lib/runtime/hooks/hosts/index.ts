import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { cursor } from "./cursor";
import { gemini } from "./gemini";

export const HOSTS = { "claude-code": claudeCode, codex, gemini, cursor };

export type HostName = keyof typeof HOSTS;
