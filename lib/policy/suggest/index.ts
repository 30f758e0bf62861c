export { type LeastPrivilege, leastPrivilegePolicy } from "./least-privilege";
export { type Grant, narrowestGrant } from "./narrowest-grant";
export { testFor } from "./test-for";
export type { RecordedCall } from "./tool-grants";
