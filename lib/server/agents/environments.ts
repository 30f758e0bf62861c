import { DEFAULT_ENVIRONMENT } from "@/lib/contracts/common";
import { workingKeys } from "@/lib/server/access/tokens";
import { lock, type Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { requireRoom } from "@/lib/server/platform/room";

export const MAX_ENVIRONMENTS = 100;

/** Environments are never made by naming them, or a misspelt one would look published. */
export async function requireEnvironment(db: Transaction, name: string) {
  const all = await db.environment.findMany({ orderBy: { name: "asc" } });
  const environment = all.find((candidate) => candidate.name === name);
  if (environment) return environment;
  const names = all.map((candidate) => candidate.name).join(", ");
  throw new Problem("unprocessable", `There is no environment "${name}". There are: ${names}.`);
}

export const listEnvironments: Handler<"GET /api/v1/environments"> = async ({ db }) => {
  const include = { _count: { select: { deployments: true } } };
  const rows = await db.environment.findMany({ include, orderBy: { name: "asc" } });
  return wholeList(
    rows.map((row) => ({ name: row.name, second_person: row.secondPerson, agents: row._count.deployments })),
  );
};

export const addEnvironment: Handler<"POST /api/v1/environments"> = (services, { person, body }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    const { name, second_person } = body;
    await lock(tx, "environments");
    requireRoom(await tx.environment.count(), MAX_ENVIRONMENTS, "environments");
    const { count } = await tx.environment.createMany({
      data: { name, secondPerson: second_person },
      skipDuplicates: true,
    });
    if (count === 0) throw new Problem("conflict", `There is already an environment named ${name}.`);
    recordAction(person, "environment.add", { environment: name, detail: { second_person } });
    announce("agents");
  });

export const changeEnvironment: Handler<"PATCH /api/v1/environments/{name}"> = (services, { person, params, body }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    await requireEnvironment(tx, params.name);
    await tx.environment.update({ where: params, data: { secondPerson: body.second_person } });
    recordAction(person, "environment.change", { environment: params.name, detail: body });
    announce("agents");
  });

export const removeEnvironment: Handler<"DELETE /api/v1/environments/{name}"> = (services, { person, params }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    // Holds off whatever would be added to it meanwhile.
    await tx.$executeRaw`SELECT FROM environments WHERE name = ${params.name} FOR UPDATE`;
    const { name: environment } = await requireEnvironment(tx, params.name);
    const where = { environment };
    const obstacles = {
      "it is the default": environment === DEFAULT_ENVIRONMENT,
      "agents are live in it": await tx.deployment.count({ where }),
      "it has drafts or proposals": (await tx.draft.count({ where })) + (await tx.proposal.count({ where })),
      "it has runtime keys": await tx.key.count({ where: { environment, ...workingKeys() } }),
    };
    const [obstacle] = Object.entries(obstacles).find(([, applies]) => applies) ?? [];
    if (obstacle) throw new Problem("conflict", `${environment} can't be removed: ${obstacle}.`);
    await tx.environment.delete({ where: params });
    recordAction(person, "environment.remove", where);
    announce("agents");
  });
