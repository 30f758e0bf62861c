/** How the API counts decisions, and how each count looks. */
export const OUTCOME_COUNTS = [
  { key: "allowed", label: "Allowed", tone: "success", fill: "bg-low-solid" },
  { key: "asked", label: "Asked", tone: "warning", fill: "bg-medium-solid" },
  { key: "denied", label: "Denied", tone: "danger", fill: "bg-deny-solid" },
] as const;
