// Passes lines both ways between its client and the program that it starts, and reads none of them.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const child = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "pipe", "inherit"] });
createInterface({ input: process.stdin })
  .on("line", (line) => child.stdin.write(`${line}\n`))
  .on("close", () => child.stdin.end());
createInterface({ input: child.stdout }).on("line", (line) => process.stdout.write(`${line}\n`));
