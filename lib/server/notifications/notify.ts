import type { NoticeKind } from "@/lib/contracts/notice-kinds";
import type { Permission } from "@/lib/contracts/roles";
import type { Change } from "@/lib/server/platform/change";

export type Audience =
  | {
      permission: Permission;
      /** A person must be in one group of each list. An empty list asks for nothing. */
      groups?: readonly (readonly string[])[];
      /** People to leave out, as a task names its user. */
      except?: readonly string[];
    }
  /** Reaches only someone with an account. */
  | { email: string };

/** It leaves the server, so it holds names and never a call's arguments or a secret. */
export interface Notice {
  kind: NoticeKind;
  title: string;
  text: string;
  /** A page of the console, such as `/inbox/ID`. */
  path: `/${string}`;
  audience: Audience;
  /** A later notice with the same key takes this one's place. */
  key?: string;
}

/** Sends the notice if the change commits. With nowhere to send it, nothing is written. */
export async function notify({ tx }: Pick<Change, "tx">, notice: Notice): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO notification_outbox (notice) SELECT ${JSON.stringify(notice)}
    WHERE EXISTS (SELECT FROM notification_channels WHERE enabled) OR EXISTS (SELECT FROM push_devices)`;
}
