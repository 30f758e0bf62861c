import type { Feature } from "@/lib/server/platform/feature";
import { found } from "@/lib/server/platform/http/problem";
import { route } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { editCells, readCell } from "./cells";
import { describeTools, removeTools, reviewTools } from "./curate";
import { presentDetail, presentSummary, WITHOUT_DEFINITIONS } from "./definitions";
import { exportMatrix, readMatrix } from "./matrix";
import { listOutdated, updateOutdated } from "./outdated";
import { takeIn } from "./take-in";

export const catalogue: Feature = {
  routes: [
    route("POST /api/v1/catalogue/reports", (services, { key, body }) =>
      takeIn(services, { name: key.name, keyId: key.id }, body.server, { tools: body.tools }),
    ),
    route("POST /api/v1/catalogue/imports", (services, { person, body }) =>
      takeIn(services, { name: person.email }, body.server, body.text),
    ),
    route("GET /api/v1/catalogue/tools", async ({ db }) => {
      const rows = await db.catalogueTool.findMany({ omit: WITHOUT_DEFINITIONS, orderBy: { name: "asc" } });
      return wholeList(rows.map(presentSummary));
    }),
    route("GET /api/v1/catalogue/tool", async ({ db }, { query: { name } }) =>
      presentDetail(
        found(await db.catalogueTool.findUnique({ where: { name } }), `tool named ${name} in the catalogue`),
      ),
    ),
    route("PATCH /api/v1/catalogue/tools", describeTools),
    route("POST /api/v1/catalogue/removals", removeTools),
    route("POST /api/v1/catalogue/reviews", reviewTools),
    route("GET /api/v1/catalogue/outdated", async (services) => wholeList(await listOutdated(services))),
    route("POST /api/v1/catalogue/updates", async (services, { person, body }) =>
      wholeList(await updateOutdated(services, person, body.names)),
    ),
    route("GET /api/v1/matrix", (services, { query }) => readMatrix(services, query.environment)),
    route("GET /api/v1/matrix/export", exportMatrix),
    route("GET /api/v1/matrix/cell", readCell),
    route("POST /api/v1/matrix/edits", editCells),
  ],
};
