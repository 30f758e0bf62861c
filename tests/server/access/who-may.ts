const group = (callers, routes) =>
  routes
    .trim()
    .split(/\s*\n\s*/)
    .map((route) => [route, callers.split(" ")]);

/** Who may call each route. Written out from what each role is for, and on purpose not derived from the role table. */
export const WHO_MAY = Object.fromEntries([
  ...group(
    "stranger runtime admin author approver auditor",
    `
    GET /healthz
    GET /readyz
    GET /metrics
    GET /.well-known/authzen-configuration
    GET /api/v1/openapi.json
    GET /api/v1/policy.schema.json
    GET /api/v1/runtime/gatehouse-runtime.tgz
    GET /api/v1/setup
    POST /api/v1/setup
    POST /api/v1/sessions
    POST /api/v1/sessions/single-sign-on
    POST /api/v1/invitations/accept`,
  ),

  ...group(
    "runtime",
    `
    GET /api/v1/bundle
    PUT /api/v1/runtimes/{id}
    POST /api/v1/decide
    POST /api/v1/decide/batch
    POST /access/v1/evaluation
    POST /access/v1/evaluations
    POST /api/v1/approvals/withdraw
    POST /api/v1/events
    POST /v1/traces
    POST /api/v1/leases
    GET /api/v1/rollbacks
    POST /api/v1/rollbacks/{id}/outcome
    POST /api/v1/catalogue/reports`,
  ),

  ...group(
    "admin author approver auditor",
    `
    GET /api/v1/changes
    GET /api/v1/me
    POST /api/v1/me/password
    DELETE /api/v1/sessions/current
    GET /api/v1/me/tokens
    POST /api/v1/me/tokens
    POST /api/v1/me/tokens/{id}/rotation
    DELETE /api/v1/me/tokens/{id}
    GET /api/v1/me/devices
    POST /api/v1/me/devices
    DELETE /api/v1/me/devices/{id}
    POST /api/v1/me/devices/{id}/test
    GET /api/v1/signing-key
    GET /api/v1/environments
    GET /api/v1/overview
    GET /api/v1/requests/{request_id}
    GET /api/v1/requests/{request_id}/rollbacks
    GET /api/v1/reviews
    GET /api/v1/reviews/{id}
    GET /api/v1/runtimes
    GET /api/v1/approvals/fatigue
    GET /api/v1/monitoring
    POST /api/v1/monitoring/preview
    GET /api/v1/alerts
    GET /api/v1/controls`,
  ),

  ...group(
    "admin author approver",
    `
    PUT /api/v1/controls
    PATCH /api/v1/alerts/{id}`,
  ),

  ...group(
    "admin author auditor",
    `
    GET /api/v1/agents
    GET /api/v1/agents/{name}
    GET /api/v1/agents/{name}/versions
    GET /api/v1/agents/{name}/versions/{version}
    GET /api/v1/agents/{name}/versions/{version}/diff
    GET /api/v1/guardrails
    GET /api/v1/drafts
    GET /api/v1/drafts/{environment}/{agent}
    POST /api/v1/policies/check
    POST /api/v1/policies/review
    POST /api/v1/policies/simulate
    GET /api/v1/proposals
    GET /api/v1/proposals/{id}
    GET /api/v1/matrix
    GET /api/v1/matrix/export
    GET /api/v1/matrix/cell
    GET /api/v1/catalogue/tools
    GET /api/v1/catalogue/tool
    GET /api/v1/catalogue/outdated
    GET /api/v1/events
    GET /api/v1/requests
    GET /api/v1/audit/checkpoint
    GET /api/v1/audit/completeness
    GET /api/v1/audit/status
    GET /api/v1/drills
    GET /api/v1/drills/{environment}/{agent}
    GET /api/v1/drills/{environment}/{agent}/runs
    GET /api/v1/checklists/{environment}/{agent}
    GET /api/v1/own-drills
    GET /api/v1/filters
    GET /api/v1/filters/{environment}/{agent}`,
  ),

  ...group(
    "admin author",
    `
    PUT /api/v1/drafts/{environment}/{agent}
    DELETE /api/v1/drafts/{environment}/{agent}
    POST /api/v1/drafts/edits
    POST /api/v1/drafts/{environment}/{agent}/grants
    POST /api/v1/drafts/{environment}/{agent}/tests
    POST /api/v1/drafts/{environment}/{agent}/from-traffic
    POST /api/v1/policies
    POST /api/v1/proposals
    POST /api/v1/proposals/{id}/publish
    DELETE /api/v1/proposals/{id}
    POST /api/v1/matrix/edits
    POST /api/v1/catalogue/imports
    PATCH /api/v1/catalogue/tools
    POST /api/v1/catalogue/removals
    POST /api/v1/catalogue/reviews
    POST /api/v1/catalogue/updates
    POST /api/v1/drills/{environment}/{agent}/runs
    POST /api/v1/drills/{environment}/{agent}/fixes
    PUT /api/v1/checklists/{environment}/{agent}/config
    PUT /api/v1/filters/hits/{id}`,
  ),

  ...group(
    "admin approver",
    `
    GET /api/v1/approvals
    GET /api/v1/approvals/low-risk
    GET /api/v1/approvals/{id}
    GET /api/v1/approvals/{id}/background
    POST /api/v1/approvals/{id}/preview
    POST /api/v1/approvals/{id}/decision
    POST /api/v1/reviews/{id}/decision
    POST /api/v1/requests/{request_id}/rollbacks
    POST /api/v1/approvals/decisions
    POST /api/v1/reviews/{id}/decision
    POST /api/v1/requests/{request_id}/rollbacks
    GET /api/v1/me/passkeys
    POST /api/v1/me/passkeys/options
    POST /api/v1/me/passkeys
    DELETE /api/v1/me/passkeys/{id}`,
  ),

  ...group(
    "admin auditor",
    `
    GET /api/v1/audit/export
    GET /api/v1/audit/feed
    POST /api/v1/audit/verification`,
  ),

  ...group(
    "admin",
    `
    GET /api/v1/people
    POST /api/v1/people
    PATCH /api/v1/people/{id}
    DELETE /api/v1/people/{id}
    GET /api/v1/keys
    POST /api/v1/keys
    POST /api/v1/keys/{id}/rotation
    DELETE /api/v1/keys/{id}
    POST /api/v1/signing-key/rotation
    POST /api/v1/environments
    PATCH /api/v1/environments/{name}
    DELETE /api/v1/environments/{name}
    PUT /api/v1/guardrails
    PUT /api/v1/audit/retention
    POST /api/v1/own-drills
    DELETE /api/v1/own-drills/{id}
    GET /api/v1/notifications/channels
    POST /api/v1/notifications/channels
    PATCH /api/v1/notifications/channels/{id}
    DELETE /api/v1/notifications/channels/{id}
    POST /api/v1/notifications/channels/{id}/test
    GET /api/v1/notifications/deliveries
    POST /api/v1/samples
    POST /api/v1/samples/rogue`,
  ),
]);
