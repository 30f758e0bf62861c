import { readdirSync, readFileSync, statSync } from "node:fs";
import { durationMs, sizeBytes } from "@/lib/policy/duration";
import type { Reach } from "@/lib/runtime/guards/reach";

export interface Limits {
  memory: number;
  cpuSeconds: number;
  processes: number;
}

export function limitsOf({ settings: { memory = "2GB", cpu_time = "10m", processes = 512 } }: Reach): Limits {
  return { memory: sizeBytes(memory), cpuSeconds: Math.ceil(durationMs(cpu_time) / 1000), processes };
}

/** The kernel's limits, for each process. One on address space would stop Node from starting. */
export function limitedCommand({ memory, cpuSeconds, processes }: Limits, argv: string[]): string[] {
  const limits = [`--data=${memory}`, `--fsize=${memory}`, `--cpu=${cpuSeconds}`, `--nproc=${processes}`, "--core=0"];
  return ["/usr/bin/prlimit", ...limits, "--", ...argv];
}

/** The kernel adds up no memory across processes, and lets root start any number, so the runtime counts too. */
export function passedLimit(initPid: number, limits: Limits): string | undefined {
  const proc = `/proc/${initPid}/root/proc`;
  let [threads, memory] = [0, 0];
  // Until the sandbox is set up, that is still this machine's own list.
  const pids = whileRunning(() => (statSync(proc).dev === statSync("/proc").dev ? [] : readdirSync(proc))) ?? [];
  for (const pid of pids.filter((name) => /^\d+$/.test(name))) {
    const status = whileRunning(() => readFileSync(`${proc}/${pid}/status`, "latin1")) ?? "";
    const field = (name: string) => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1] ?? 0);
    threads += field("Threads");
    memory += (field("RssAnon") + field("RssShmem")) * 1024;
    if (threads > limits.processes) return `it had more than ${limits.processes} processes and threads`;
    if (memory > limits.memory) return `it used more than ${limits.memory} bytes of memory`;
  }
  return undefined;
}

function whileRunning<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
