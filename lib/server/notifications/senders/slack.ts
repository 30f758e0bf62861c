import { inert, type Letter } from "@/lib/server/notifications/message";
import type { Services } from "@/lib/server/services";
import { post, requireSuccess } from "./post";

/** Only `text`, which is all that the programs that imitate Slack's webhooks agree on. */
export async function sendToSlack(services: Services, { url }: { url: string }, letter: Letter): Promise<void> {
  const link = `<${letter.link.replaceAll("|", "%7C")}|Open in Gatehouse>`;
  const text = [`*${inert(letter.title)}*`, inert(letter.text), link].join("\n").replaceAll("&", "&amp;");
  requireSuccess(await post(services, url, JSON.stringify({ text, unfurl_links: false, unfurl_media: false })));
}
