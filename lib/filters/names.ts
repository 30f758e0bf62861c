/** Reported like filters, but no mode or exception relaxes them. */
export const FIXED_CHECKS: readonly string[] = ["credential", "returns", "output", "size", "error"];

export const SECRET_FILTERS = ["secret", "private_key"] as const;
export const PERSONAL_FILTERS = ["email", "phone", "cn_id", "card", "iban", "private_ip"] as const;
/** These look for an attempt to steer the model, so they only run on what tools return. */
export const STEERING_FILTERS = ["injection", "hidden_text"] as const;
export const BUILT_IN_FILTERS = [...SECRET_FILTERS, ...PERSONAL_FILTERS, ...STEERING_FILTERS] as const;

/** Hits also carry the names of the checks that always run. */
export const RESERVED_NAMES: readonly string[] = [...BUILT_IN_FILTERS, ...FIXED_CHECKS];

export const isSecretFilter = (name: string) => name === "secret" || name === "private_key";
export const isSteeringFilter = (name: string) => name === "injection" || name === "hidden_text";
