const RUNTIME_KEY = /^gate_rk_[0-9a-f]{48}_([0-9a-f]{32})$/;

/** A runtime's key carries the root key's fingerprint, so the runtime can tell a forged bundle without being told more. */
export function formatRuntimeKey(secretHex: string, rootFingerprint: string): string {
  return `gate_rk_${secretHex}_${rootFingerprint}`;
}

/** Undefined for anything that is not a runtime's key, such as a person's token. */
export function rootFingerprintIn(key: string): string | undefined {
  return RUNTIME_KEY.exec(key)?.[1];
}
