import { once } from "node:events";
import { connect } from "node:net";
import { html } from "hono/html";
import { createTransport } from "nodemailer";
import type { ChannelSettings } from "@/lib/contracts/notifications";
import { inert, type Letter } from "@/lib/server/notifications/message";
import { operatorSettings } from "@/lib/server/notifications/settings";
import type { Services } from "@/lib/server/services";
import { SendFailure } from "./send-failure";

type Smtp = Extract<ChannelSettings, { type: "email" }>;

const TIMEOUT_SECONDS = 20;

export const TLS_REQUIRED = "Mail without TLS needs the operator's setting GATEHOUSE_SMTP_WITHOUT_TLS=true.";

export async function sendEmail(services: Services, smtp: Smtp, to: string, letter: Letter): Promise<void> {
  const { host, port, security, username, password, from } = smtp;
  if (security === "none" && !operatorSettings(services).smtpWithoutTls) throw new SendFailure(TLS_REQUIRED, "refused");

  // Nodemailer's time-outs are for each step, so the connection is ours to end. Its `socket` option would skip TLS.
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const connection = connect({ host, port, signal }).on("error", () => {});
  const transport = createTransport({
    host,
    port,
    connection,
    secure: security === "tls",
    requireTLS: security === "starttls",
    ignoreTLS: security === "none",
    auth: username ? { user: username, pass: password } : undefined,
    greetingTimeout: TIMEOUT_SECONDS * 1000,
  });
  const domain = from.split("@")[1];
  const [title, text] = [inert(letter.title), inert(letter.text)];
  try {
    await once(connection, "connect");
    await transport.sendMail({
      from: { name: "Gatehouse", address: from },
      to: { name: "", address: to },
      // A mail program would decode `=?…?=` into text that was never checked.
      subject: letter.title.replaceAll("=?", "= ?"),
      messageId: `<${letter.id}@${domain}>`,
      references: letter.key && `<${letter.key}@${domain}>`,
      headers: { "Auto-Submitted": "auto-generated" },
      text: `${title}\n\n${text}\n\n${letter.link}\n`,
      html: String(
        html`<p><strong>${title}</strong></p><p>${text}</p><p><a href="${letter.link}">Open in Gatehouse</a></p>`,
      ),
    });
  } catch (error) {
    if (signal.aborted) throw new SendFailure(`The mail server took more than ${TIMEOUT_SECONDS} s.`, "retry");
    const { message, responseCode = 0 } = error as Error & { responseCode?: number };
    throw responseCode >= 500 ? new SendFailure(message, "refused") : error;
  } finally {
    connection.destroy();
  }
}
