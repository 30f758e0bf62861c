import { toast } from "@/components/ui/toast";
import { exportPolicy } from "@/lib/policy/export";
import { zipOf } from "@/lib/policy/export/zip";

/** Saves the policy's files as one archive, ready to be unpacked into a repository. */
export function downloadPolicy(name: string, source: string): void {
  try {
    const archive = new Blob([new Uint8Array(zipOf(exportPolicy(source)))], { type: "application/zip" });
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(archive),
      download: `${name}.zip`,
    });
    link.click();
    URL.revokeObjectURL(link.href);
  } catch (error) {
    toast.failure(error);
  }
}
