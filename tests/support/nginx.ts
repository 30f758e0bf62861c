import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { findOnPath } from "@/lib/server/platform/startup/install-program";
import { blocksOf } from "@/tests/docs/manual";
import { freePort } from "./free-port";

export const nginx = findOnPath("nginx");

/** A round-robin balancer on loopback, set up as docs/operations.md says. */
export async function startBalancer(urls) {
  const folder = mkdtempSync(join(tmpdir(), "gatehouse-nginx-"));
  const port = await freePort();
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`);
  writeFileSync(
    join(folder, "nginx.conf"),
    `${process.getuid() === 0 ? "user root root;" : ""} daemon off; master_process off; pid ${folder}/pid; events {}
     http {
       access_log off; ${scratch.join(" ")}
       upstream gatehouse { ${urls.map((url) => `server ${new URL(url).host};`).join(" ")} }
       server {
         listen 127.0.0.1:${port};
         ${blocksOf("docs/operations.md", "nginx")[0].replace("127.0.0.1:3000", "gatehouse")}
       }
     }`,
  );
  const child = spawn(nginx, ["-p", folder, "-c", "nginx.conf", "-e", join(folder, "error.log")], { stdio: "ignore" });
  const exited = once(child, "exit");
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(`${url}/healthz`), 15_000);
  return {
    url,
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
