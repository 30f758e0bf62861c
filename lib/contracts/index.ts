import type * as z from "zod";
import { accessEndpoints } from "./access";
import { agentsEndpoints } from "./agents";
import { approvalsEndpoints } from "./approvals";
import { auditEndpoints } from "./audit";
import { catalogueEndpoints } from "./catalogue";
import { decisionsEndpoints } from "./decisions";
import { drillsEndpoints } from "./drills";
import { filtersEndpoints } from "./filters";
import { monitoringEndpoints } from "./monitoring";
import { notificationsEndpoints } from "./notifications";
import { overviewEndpoints } from "./overview";
import { runtimesEndpoints } from "./runtimes";
import { systemEndpoints } from "./system";
import { taskReviewsEndpoints } from "./task-reviews";

/** Every route of the API. The server, the client's types and the OpenAPI document all come from this table. */
export const endpoints = {
  ...systemEndpoints,
  ...accessEndpoints,
  ...agentsEndpoints,
  ...catalogueEndpoints,
  ...runtimesEndpoints,
  ...decisionsEndpoints,
  ...approvalsEndpoints,
  ...taskReviewsEndpoints,
  ...auditEndpoints,
  ...drillsEndpoints,
  ...filtersEndpoints,
  ...monitoringEndpoints,
  ...notificationsEndpoints,
  ...overviewEndpoints,
};

export type Api = typeof endpoints;
export type RouteName = keyof Api;

type Part = "params" | "query" | "body";

/** A part of a request as the caller writes it. */
export type Sent<Name extends RouteName, P extends Part> =
  Api[Name] extends Record<P, infer Schema> ? z.input<Schema> : undefined;

/** The same part once it is validated. */
export type Received<Name extends RouteName, P extends Part> =
  Api[Name] extends Record<P, infer Schema> ? z.output<Schema> : undefined;

export type Answer<Name extends RouteName> = Api[Name] extends { response: infer Schema }
  ? z.output<Schema>
  : undefined;
