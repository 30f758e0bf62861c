import { once } from "node:events";
import { connect } from "node:net";

/** A request as bytes, made ahead of time, with the test that its answer's body must pass. */
export function post(path, value, isRight, headers = {}) {
  const body = JSON.stringify(value);
  const all = {
    host: "127.0.0.1",
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
    ...headers,
  };
  const lines = Object.entries(all).map(([name, text]) => `${name}: ${text}\r\n`);
  return { bytes: Buffer.from(`POST ${path} HTTP/1.1\r\n${lines.join("")}\r\n${body}`), isRight };
}

/**
 * Answers a second from a loopback port, one request at a time on each connection. Load tools can't tie an answer
 * to its request to check it, and an HTTP client would be slower than the servers, so this uses bare sockets.
 */
export async function answersPerSecond({ port, requests, connections = 64, seconds = 3 }) {
  const sockets = Array.from({ length: connections }, () => connect({ host: "127.0.0.1", port, noDelay: true }));
  await Promise.all(sockets.map((socket) => once(socket, "connect")));
  const start = performance.now();
  let sent = 0;

  const drive = (socket) =>
    new Promise((resolve, reject) => {
      let request;
      let received = "";
      const sendNext = () => {
        if (performance.now() - start > seconds * 1000) return resolve();
        request = requests[sent++ % requests.length];
        socket.write(request.bytes);
      };
      socket.on("error", reject).on("data", (chunk) => {
        received += chunk.toString("latin1");
        const body = wholeBody(received);
        if (body === undefined) return;
        if (!request.isRight(body)) return reject(new Error(`Wrong answer to\n${request.bytes}\n\n${received}`));
        received = "";
        sendNext();
      });
      sendNext();
    });

  try {
    await Promise.all(sockets.map(drive));
    return (sent * 1000) / (performance.now() - start);
  } finally {
    for (const socket of sockets) socket.destroy();
  }
}

function wholeBody(response) {
  const headEnd = response.indexOf("\r\n\r\n");
  if (headEnd < 0) return undefined;
  const body = response.slice(headEnd + 4);
  const length = /content-length: (\d+)/i.exec(response)?.[1];
  if (length) return body.length >= Number(length) ? body : undefined;
  return body.endsWith("0\r\n\r\n") ? body.replace(/(^|\r\n)[\da-f]+\r\n/gi, "") : undefined;
}
