import { pipeline } from "node:stream/promises";
import { ANSWERED, SAFE_HEADERS } from "@/lib/server/platform/http/respond";
import { type HttpContext, requestSignal } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";

/** Writes as fast as the caller reads. A failure midway breaks the connection, so a part never passes for the whole. */
export async function streamAnswer(
  services: Services,
  http: HttpContext,
  headers: Record<string, string>,
  chunks: AsyncIterable<string>,
): Promise<typeof ANSWERED> {
  const { outgoing } = http;
  const signal = requestSignal(services, http);
  outgoing.writeHead(200, { ...SAFE_HEADERS, "x-accel-buffering": "no", ...headers });
  await pipeline(chunks, outgoing, { signal }).catch((err) => {
    if (err.name !== "AbortError" && err.code !== "ERR_STREAM_PREMATURE_CLOSE") {
      services.log.error({ err, route: http.path }, "An answer was cut short");
    }
  });
  return ANSWERED;
}
