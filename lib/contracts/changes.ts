/** What the console listens for. Every query key starts with the topic that outdates it. */
export const TOPICS = [
  "access",
  "agents",
  "drafts",
  "catalogue",
  "approvals",
  "reviews",
  "events",
  "runtimes",
  "controls",
  "monitoring",
  "drills",
  "notifications",
  "settings",
] as const;

export type Topic = (typeof TOPICS)[number];
