import { Callout } from "@/components/ui/callout";
import { Code } from "@/components/ui/code-block";

const banner = "rounded-none border-b md:px-8";

export function Notices({ live }: { live: boolean }) {
  return (
    <>
      <HttpsNotice className={banner} />
      {!live && (
        <Callout role="status" tone="warning" className={banner}>
          Can't reach the server, so this page may be out of date. Reconnecting…
        </Callout>
      )}
    </>
  );
}

/** A browser counts HTTPS and its own machine as secure. */
export function HttpsNotice({ className }: { className?: string }) {
  if (window.isSecureContext) return null;
  return (
    <Callout tone="warning" title="This connection is not encrypted" className={className}>
      Others on the network can read passwords and approvals. Serve Gatehouse over HTTPS and set{" "}
      <Code>GATEHOUSE_PUBLIC_URL</Code>.
    </Callout>
  );
}
