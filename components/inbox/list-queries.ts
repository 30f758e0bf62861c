export const LIST_QUERIES = {
  // The oldest first, so that a new arrival never moves what is under the thumb.
  pending: { status: "pending", order: "oldest", detail: "brief" },
  closed: { status: "closed", order: "newest", detail: "brief" },
} as const;
