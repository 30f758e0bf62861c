/** How the API counts decisions, and how each count looks. */
export const OUTCOME_COUNTS = [
  { key: "allowed", label: "Allowed", tone: "success", fill: "bg-low" },
  { key: "asked", label: "Asked", tone: "warning", fill: "bg-medium" },
  { key: "denied", label: "Denied", tone: "danger", fill: "bg-deny" },
] as const;
