export const MAX_BATCH_EVENTS = 5000;
export const MAX_BATCH_BYTES = 16_000_000;
