export const requestPath = (requestId: string) => `/requests/${encodeURIComponent(requestId)}`;
export const agentPath = (name: string) => `/agents/${encodeURIComponent(name)}`;
export const eventPath = (requestId: string, event: string) =>
  `${requestPath(requestId)}?${new URLSearchParams({ event })}`;

export function auditPath(filters: Record<string, string | undefined>): string {
  const given = Object.entries(filters).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `/audit?${new URLSearchParams(given)}`;
}

/** The host program chooses a request's id, so any one word may be one. Quotes and a key copied along with it are dropped. */
export function pastedRequestId(text: string): string | undefined {
  // A key or an invitation link, pasted by a slip, must not end up in the address and the history.
  if (/gate_|:\/\//.test(text)) return undefined;
  return /^(?:["']?request_id["']?\s*[:=]\s*)?["'`]?([^\s"'`,]{1,200})["'`]?,?$/.exec(text.trim())?.[1];
}
