import { createHmac } from "node:crypto";
import * as z from "zod";
import { inert, type Letter } from "@/lib/server/notifications/message";
import type { Services } from "@/lib/server/services";
import { post, requireSuccess } from "./post";
import { SendFailure } from "./send-failure";

/** A wrong address, signature, sender's address or keyword. Other codes, such as the rate limit's, may pass. */
const LASTING_CODES = [19001, 19021, 19022, 19024];

const answer = z.object({ code: z.number(), msg: z.string().default("") });

const plainText = (content: string) => ({ tag: "plain_text", content: inert(content) });

export async function sendToFeishu(
  services: Services,
  { url, secret }: { url: string; secret?: string },
  letter: Letter,
): Promise<void> {
  const button = { tag: "button", type: "primary", text: plainText("Open in Gatehouse"), url: letter.link };
  const card = {
    header: { title: plainText(letter.title) },
    elements: [
      { tag: "div", text: plainText(letter.text) },
      { tag: "action", actions: [button] },
    ],
  };
  const reply = await post(
    services,
    url,
    JSON.stringify({ ...(secret && signature(secret)), msg_type: "interactive", card }),
  );
  requireSuccess(reply);

  // Feishu refuses with status 200 too.
  const { code, msg } = readAnswer(reply.body);
  if (code !== 0)
    throw new SendFailure(`Feishu answered ${code}: ${msg}`, LASTING_CODES.includes(code) ? "refused" : "retry");
}

/** The time and the secret are the key, and the message is empty. */
function signature(secret: string) {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return { timestamp, sign: createHmac("sha256", `${timestamp}\n${secret}`).digest("base64") };
}

function readAnswer(body: string) {
  try {
    return answer.parse(JSON.parse(body));
  } catch {
    throw new SendFailure("The answer was not Feishu's. Check the address.", "retry");
  }
}
