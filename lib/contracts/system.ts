import * as z from "zod";
import type { Endpoints } from "./endpoint";

const ok = z.object({ status: z.literal("ok") });

export const systemEndpoints = {
  "GET /healthz": { summary: "Whether the process is alive", access: "public", response: ok },
  "GET /readyz": { summary: "Whether the server can reach its database", access: "public", response: ok },
  "GET /api/v1/openapi.json": {
    summary: "This document",
    access: "public",
    response: z.record(z.string(), z.unknown()),
  },
  "GET /api/v1/changes": {
    summary: "Follow what changes",
    description: "Server-sent events. Each one's data is a topic to read again, such as `approvals`.",
    access: "person",
    rawResponse: "text/event-stream",
  },
} satisfies Endpoints;
