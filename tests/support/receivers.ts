import { createECDH, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import ece from "http_ece";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

/** An HTTP server on loopback that keeps what it is sent. Set `answer` to have it misbehave. */
export async function startReceiver() {
  const receiver = { requests: [], connections: 0, answer: (response) => response.end('{"code":0,"msg":"success"}') };
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    receiver.requests.push({ path: request.url, headers: request.headers, body, json: () => JSON.parse(String(body)) });
    receiver.answer(response);
  });
  await once(server.on("connection", () => receiver.connections++).listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/hook/secret-path`, close });
}

/** A browser's half of Web Push: its subscription, and the key that opens what is pushed to it. */
export function pushSubscriber(endpoint) {
  const privateKey = createECDH("prime256v1");
  const keys = { p256dh: privateKey.generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };
  const decrypt = ({ body }) =>
    JSON.parse(ece.decrypt(body, { version: "aes128gcm", privateKey, authSecret: keys.auth }));
  return { subscription: { endpoint, keys }, decrypt };
}

/** A mail server on loopback. Unless `options` say otherwise it offers no TLS. */
export async function startMailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    disabledCommands: ["STARTTLS"],
    onAuth: ({ username, password }, _session, done) => done(null, { user: `${username}:${password}` }),
    onData(stream, { envelope, secure, user }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      simpleParser(stream).then((mail) => done(void mails.push({ ...mail, recipients, secure, user })), done);
    },
    ...options,
  }).on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const settings = {
    type: "email",
    host: "127.0.0.1",
    port: server.server.address().port,
    from: "gatehouse@example.com",
  };
  return { mails, settings, close: () => server.close() };
}
