import { TOPICS, type Topic } from "@/lib/contracts/changes";
import { ANSWERED, SAFE_HEADERS } from "./respond";
import { type Handler, requestSignal } from "./route";

const GATHER_MS = 25;
const KEEP_ALIVE_MS = 20_000;

/** Sends only topic names, so it needs no permission: what a person may read is checked when they read it. */
export const streamChanges: Handler<"GET /api/v1/changes"> = async (services, { http }) => {
  const { incoming, outgoing } = http;
  const signal = requestSignal(services, http);
  const changed = new Set<Topic>();
  const endIfSignedOut = () => services.authenticate(incoming).catch(() => outgoing.end());
  const write = (text: string) => outgoing.writableEnded || outgoing.write(text);

  function flush() {
    write([...changed].map((topic) => `data: ${topic}\n\n`).join(""));
    if (changed.has("access")) endIfSignedOut();
    changed.clear();
  }

  outgoing.writeHead(200, { ...SAFE_HEADERS, "content-type": "text/event-stream", "x-accel-buffering": "no" });
  write("retry: 1000\n\n");
  const subscriptions = TOPICS.map((topic) =>
    services.bus.subscribe([topic], () => {
      if (changed.size === 0) setTimeout(flush, GATHER_MS);
      changed.add(topic);
    }),
  );
  const keepAlive = setInterval(() => {
    write(":\n\n");
    endIfSignedOut();
  }, KEEP_ALIVE_MS);

  const end = () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    clearInterval(keepAlive);
    outgoing.end();
  };
  if (signal.aborted) end();
  else signal.addEventListener("abort", end);
  return ANSWERED;
};
