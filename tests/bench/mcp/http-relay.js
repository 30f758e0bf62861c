// Hands each request's body to the program that it starts, and answers with that program's next line. It reads neither.
import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { createInterface } from "node:readline";

const [port, program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
let waiting;
createInterface({ input: child.stdout }).on("line", (line) => waiting.end(line));
createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => (body += chunk));
  request.on("end", () => {
    response.setHeader("mcp-session-id", "relay");
    if (body) child.stdin.write(`${body}\n`);
    if (body.includes('"id"')) waiting = response;
    else response.end();
  });
}).listen(Number(port), "127.0.0.1");
