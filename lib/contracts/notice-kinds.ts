/** Free of zod, so that the console can read it. */
export const NOTICE_LABELS = {
  "approval.requested": "Approval requested",
  "approval.reminder": "Reminder",
  "approval.escalated": "Escalation",
  "approval.expired": "Request expired",
  "approval.answered": "Request answered",
  "alert.raised": "Alert",
  "breaker.changed": "Breaker change",
  "artifact.review": "Artifact to review",
} as const;

export type NoticeKind = keyof typeof NOTICE_LABELS;

export const NOTICE_KINDS = Object.keys(NOTICE_LABELS) as [NoticeKind, ...NoticeKind[]];
