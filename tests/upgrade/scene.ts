// The recorded installations exist only here, so their keys and secrets guard nothing.
export const ADMIN_KEY = "the-admin-key-of-a-recorded-installation";
export const APPROVER = "approver@example.com";

/** So that a recorded bundle is still good whenever the test runs. */
export const OFFLINE_FOR = "9999d";
