import { MAX_OWN_DRILLS, type OwnDrill } from "@/lib/policy/drills/drill";
import { lock } from "@/lib/server/platform/database";
import type { OwnDrill as Row } from "@/lib/server/platform/generated/client";
import { found } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { requireRoom } from "@/lib/server/platform/room";
import type { Services } from "@/lib/server/services";

export async function readOwnDrills({ db }: Services) {
  return (await db.ownDrill.findMany({ orderBy: { createdAt: "asc" } })).map(presentDrill);
}

export const listOwnDrills: Handler<"GET /api/v1/own-drills"> = async (services) =>
  wholeList(await readOwnDrills(services));

export const addOwnDrill: Handler<"POST /api/v1/own-drills"> = ({ change }, { person, body }) =>
  change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "own drills");
    requireRoom(await tx.ownDrill.count(), MAX_OWN_DRILLS, "drills of your own");
    const row = await tx.ownDrill.create({ data: { document: JSON.stringify(body), createdBy: person.email } });
    recordAction(person, "drill.add", { text: body.title, detail: { id: row.id } });
    announce("drills");
    return presentDrill(row);
  });

export const removeOwnDrill: Handler<"DELETE /api/v1/own-drills/{id}"> = ({ change }, { person, params }) =>
  change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "own drills");
    const { id, drill } = presentDrill(found(await tx.ownDrill.findUnique({ where: params }), "such drill"));
    await tx.ownDrill.delete({ where: params });
    recordAction(person, "drill.remove", { text: drill.title, detail: { id } });
    announce("drills");
  });

function presentDrill({ id, document, createdBy, createdAt }: Row) {
  return { id, drill: JSON.parse(document) as OwnDrill, created_by: createdBy, created_at: createdAt.toISOString() };
}
