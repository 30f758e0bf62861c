export const MAX_BATCH_EVENTS = 5000;
export const MAX_BATCH_BYTES = 16_000_000;
export const MAX_TRACE_SPANS = 20_000;
/** Before and after gzip. */
export const MAX_TRACE_BYTES = 8_000_000;
