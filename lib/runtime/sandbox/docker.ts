import type { Reach } from "@/lib/runtime/guards/reach";
import { shellLine } from "@/lib/runtime/text";
import { HOME, type Launch, layOut, passedVariables } from "./layout";
import { limitsOf } from "./limits";
import type { Mount } from "./mounts";

export interface DockerLine {
  line: string;
  /** Where it differs from the sandbox. */
  notes: string[];
}

/** Docker reads a mount's fields as CSV. */
function mountWords(...fields: string[]): string[] {
  const quoted = fields.map((field) => (/[",]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field));
  return ["--mount", quoted.join(",")];
}

/** The nearest that `docker run` comes to the sandbox, for the files as they are now. */
export function dockerLine(reach: Reach, launch: Launch, image: string): DockerLine {
  const { cwd, mounts } = layOut(reach, launch, { pinsAll: true });
  const { memory, cpuSeconds, processes } = limitsOf(reach);
  const notes = reach.policy.document.hosts?.low?.length ? ["It has no network: Docker can't limit one to hosts."] : [];
  const bind = (path: string, ...more: string[]) => mountWords("type=bind", `src=${path}`, `dst=${path}`, ...more);
  const empty = (path: string) => mountWords("type=tmpfs", `dst=${path}`, "tmpfs-mode=0555");

  const wordsOf = (mount: Mount): string[] => {
    const { kind, path } = mount;
    if (kind === "link") return [];
    if (kind === "mask") return mountWords("type=bind", "src=/dev/null", `dst=${path}`, "readonly");
    if (kind !== "overlay" && kind !== "stage") return kind === "empty" ? empty(path) : bind(path, "readonly");
    if (mount.takesAnyName && (kind === "overlay" || !mount.hidesFiles)) {
      notes.push(`New files in ${path} are not judged, and no write is backed up.`);
      return bind(path);
    }
    notes.push(`${path} is read-only: Docker can't show or grant only some of its names.`);
    return kind === "overlay" ? bind(path, "readonly") : empty(path);
  };

  const words = [
    ..."docker run --rm -i --init --read-only --network none --cap-drop ALL --security-opt no-new-privileges".split(
      " ",
    ),
    ...["--user", `${process.getuid?.() ?? 65534}:${process.getgid?.() ?? 65534}`],
    ...["--memory", `${memory}`, "--memory-swap", `${memory}`, "--pids-limit", `${processes}`],
    ...["--ulimit", `cpu=${cpuSeconds}`, "--tmpfs", "/tmp", "--tmpfs", HOME, "--env", `HOME=${HOME}`],
    ...Object.keys(passedVariables(reach, launch)).flatMap((name) => ["--env", name]),
    ...mounts.flatMap(wordsOf),
    ...["--workdir", cwd, "--entrypoint", launch.argv[0] ?? "", "--", image, ...launch.argv.slice(1)],
  ];
  return { line: shellLine(words), notes };
}
