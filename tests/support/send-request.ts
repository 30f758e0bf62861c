import { endpoints } from "@/lib/contracts";

const escaped = (value) =>
  encodeURIComponent((typeof value === "string" ? value : String(JSON.stringify(value))).toWellFormed());

/** Sends a request as it is, however wrong, and reads its answer to the end. A body that is a Buffer goes unchanged. */
export async function sendRequest(
  scene,
  route,
  { params = undefined, query = undefined, body = undefined, key = undefined },
) {
  const [method, template] = route.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_, name) => escaped(params?.[name]));
  const search = Object.entries(query ?? {})
    .slice(0, 20)
    .map(([name, value]) => `${escaped(name)}=${escaped(value)}`);
  const bearer = key ?? (endpoints[route].access === "runtime" ? scene.key : scene.adminKey);
  const response = await fetch(`${scene.url}${path}?${search.join("&")}`, {
    method,
    headers: { authorization: `Bearer ${bearer}`, "content-type": "application/json" },
    body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
  });
  const isEndless = response.headers.get("content-type") === "text/event-stream";
  let text = "";
  if (isEndless) await response.body.cancel();
  // Piece by piece: decoding a large answer at once would stop this process, and count as the server's stall.
  else for await (const piece of response.body?.pipeThrough(new TextDecoderStream()) ?? []) text += piece;
  return { status: response.status, text };
}

export function isAsExpected({ status: expected }, { status }) {
  return expected ? [expected].flat().includes(status) : status < 300;
}
