import type { ChannelType } from "@/lib/contracts/notifications";

export const CHANNEL_LABELS: Record<ChannelType, string> = {
  slack: "Slack-compatible",
  feishu: "Feishu",
  email: "Email",
  webhook: "Standard Webhook",
};
