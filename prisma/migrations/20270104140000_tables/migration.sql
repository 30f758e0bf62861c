CREATE TABLE "users" (
    "id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "password_hash" TEXT,
    "identity" TEXT,
    "managed" BOOLEAN NOT NULL DEFAULT false,
    "roles" TEXT[],
    "groups" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "sessions" (
    "token_hash" TEXT NOT NULL,
    "user_id" UUID NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("token_hash")
);

CREATE TABLE "invitations" (
    "token_hash" TEXT NOT NULL,
    "user_id" UUID,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "invitations_pkey" PRIMARY KEY ("token_hash")
);

CREATE TABLE "keys" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "token_hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "user_id" UUID,
    "roles" TEXT[],
    "environment" TEXT,
    "agents" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3),
    "revoked_at" TIMESTAMPTZ(3),
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "signing_keys" (
    "public_key" TEXT NOT NULL,
    "sealed_private_key" TEXT NOT NULL,
    "certificate" JSONB,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "signing_keys_pkey" PRIMARY KEY ("public_key")
);

CREATE TABLE "removed_identities" (
    "identity" TEXT NOT NULL,
    "email" TEXT NOT NULL,

    CONSTRAINT "removed_identities_pkey" PRIMARY KEY ("identity")
);

CREATE TABLE "sign_in_throttles" (
    "key" VARCHAR(255) NOT NULL,
    "points" INTEGER NOT NULL DEFAULT 0,
    "expire" BIGINT,

    CONSTRAINT "sign_in_throttles_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "environments" (
    "name" TEXT NOT NULL,
    "second_person" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "environments_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "agent_versions" (
    "agent" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "document" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "description" TEXT,
    "tool_count" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "agent_versions_pkey" PRIMARY KEY ("agent","version")
);

CREATE TABLE "deployments" (
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "published_by" TEXT NOT NULL,
    "published_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "deployments_pkey" PRIMARY KEY ("environment","agent")
);

CREATE TABLE "drafts" (
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "base_version" INTEGER NOT NULL,
    "updated_by" TEXT NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "drafts_pkey" PRIMARY KEY ("environment","agent")
);

CREATE TABLE "proposals" (
    "id" UUID NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "base_version" INTEGER NOT NULL,
    "proposer_id" TEXT NOT NULL,
    "proposed_by" TEXT NOT NULL,
    "proposed_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "proposals_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "guardrail_revisions" (
    "revision" INTEGER NOT NULL,
    "document" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "guardrail_revisions_pkey" PRIMARY KEY ("revision")
);

CREATE TABLE "approvals" (
    "id" UUID NOT NULL,
    "call_digest" TEXT NOT NULL,
    "edited_digest" TEXT,
    "status" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "request_id" TEXT NOT NULL,
    "tenant" TEXT,
    "user_name" TEXT,
    "task_id" TEXT,
    "tool" TEXT NOT NULL DEFAULT '',
    "rule" TEXT,
    "asked" TEXT NOT NULL,
    "logged_edit" TEXT,
    "sealed_call" TEXT,
    "sealed_brief" TEXT,
    "tier" TEXT NOT NULL,
    "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "tenant_groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "quorum" INTEGER NOT NULL DEFAULT 1,
    "passkey" BOOLEAN NOT NULL DEFAULT false,
    "answers" JSONB NOT NULL DEFAULT '[]',
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "remind_at" TIMESTAMPTZ(3),
    "escalate_at" TIMESTAMPTZ(3),
    "escalated_to" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "waiting_until" TIMESTAMPTZ(3),
    "decision" TEXT,
    "decided_by" TEXT,
    "decided_at" TIMESTAMPTZ(3),
    "justification" TEXT,
    "retry_allowed" BOOLEAN NOT NULL DEFAULT false,
    "told_attempt" TEXT,
    "closed_at" TIMESTAMPTZ(3),
    "closed_because" TEXT,

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "passkeys" (
    "id" UUID NOT NULL,
    "credential_id" TEXT NOT NULL,
    "user_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "public_key" BYTEA NOT NULL,
    "counter" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "passkeys_pkey" PRIMARY KEY ("id")
);

-- Spare room lets a head move without touching the index.
CREATE TABLE "streams" (
    "id" TEXT NOT NULL,
    "environment" TEXT,
    "agents" TEXT[],
    "seq" BIGINT NOT NULL DEFAULT 0,
    "position" BIGINT NOT NULL DEFAULT 0,
    "hash" TEXT NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,
    "sealed_position" BIGINT NOT NULL DEFAULT 0,
    "sealed_hash" TEXT NOT NULL,
    "sealed_received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "streams_pkey" PRIMARY KEY ("id")
) WITH (fillfactor = 80);

CREATE TABLE "events" (
    "txn" BIGINT NOT NULL,
    "stream" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "seq" BIGINT NOT NULL,
    "occurred_at" TIMESTAMPTZ(3) NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,
    "previous" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "request_id" TEXT,
    "parent_request_id" TEXT,
    "call_id" TEXT,
    "trace_id" TEXT,
    "environment" TEXT,
    "agent" TEXT,
    "tool" TEXT,
    "outcome" TEXT,
    "tier" TEXT,
    "tenant" TEXT,
    "user_name" TEXT,
    "runtime" TEXT,
    "rule" TEXT,
    "status" TEXT,
    "sensitive" TEXT,
    "tokens" TEXT,

    CONSTRAINT "events_pkey" PRIMARY KEY ("stream","position","received_at")
) PARTITION BY RANGE ("received_at");

CREATE TABLE "event_clock" (
    "id" INTEGER NOT NULL,
    "shift" BIGINT NOT NULL,
    "paired_until" BIGINT NOT NULL,

    CONSTRAINT "event_clock_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "checkpoints" (
    "number" INTEGER NOT NULL,
    "signed" TEXT NOT NULL,
    "sealed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "checkpoints_pkey" PRIMARY KEY ("number")
);

CREATE TABLE "unpaired_calls" (
    "stream" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "lacks" TEXT NOT NULL,
    "request_id" TEXT NOT NULL,
    "call_id" TEXT,
    "agent" TEXT,
    "tool" TEXT,
    "occurred_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "unpaired_calls_pkey" PRIMARY KEY ("stream","position")
);

CREATE TABLE "catalogue_tools" (
    "name" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "accepted" TEXT,
    "accepted_digest" TEXT,
    "accepted_by" TEXT,
    "pending" TEXT,
    "pending_digest" TEXT,
    "pending_by" TEXT,
    "pending_key" TEXT,
    "pending_at" TIMESTAMPTZ(3),
    "rejected" TEXT[],
    "former_inputs" TEXT[],
    "kinds" TEXT NOT NULL,
    "kinds_confirmed" BOOLEAN NOT NULL DEFAULT false,
    "group" TEXT,
    "sensitive" BOOLEAN NOT NULL,
    "triage" TEXT,

    CONSTRAINT "catalogue_tools_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "spent_preparations" (
    "id" TEXT NOT NULL,
    "spender" TEXT,
    "spent_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "spent_preparations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "drill_runs" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "cause" TEXT NOT NULL,
    "blocked" INTEGER NOT NULL,
    "through" TEXT[],
    "ran_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "drill_runs_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "own_drills" (
    "id" UUID NOT NULL,
    "document" TEXT NOT NULL,
    "created_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "own_drills_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "config_checks" (
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "servers" INTEGER NOT NULL,
    "faults" TEXT[],
    "doubts" TEXT[],
    "checked_by" TEXT NOT NULL,
    "checked_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "config_checks_pkey" PRIMARY KEY ("environment","agent")
);

CREATE TABLE "false_alarms" (
    "event_id" TEXT NOT NULL,
    "marked_by" TEXT NOT NULL,

    CONSTRAINT "false_alarms_pkey" PRIMARY KEY ("event_id")
);

CREATE TABLE "restrictions" (
    "id" TEXT NOT NULL,
    "environment" TEXT,
    "scope" JSONB NOT NULL,
    "level" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "actor" TEXT,
    "alert_id" UUID,
    "requests" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "restrictions_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "breaker_changes" (
    "id" SERIAL NOT NULL,
    "environment" TEXT,
    "agent" TEXT,
    "text" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "breaker_changes_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "alerts" (
    "id" UUID NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "about" TEXT NOT NULL,
    "level" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "acknowledged_by" TEXT,
    "resolved_by" TEXT,
    "note" TEXT,
    "expected" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "leases" (
    "account" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "amount" DOUBLE PRECISION NOT NULL,
    "want" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "since" TIMESTAMPTZ(6) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "counts_until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "leases_pkey" PRIMARY KEY ("account","holder")
);

CREATE TABLE "rollups" (
    "grain" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "generated" BOOLEAN NOT NULL DEFAULT false,
    "calls" DOUBLE PRECISION NOT NULL,
    "sensitive" DOUBLE PRECISION NOT NULL,
    "denials" DOUBLE PRECISION NOT NULL,
    "rejections" DOUBLE PRECISION NOT NULL,
    "errors" DOUBLE PRECISION NOT NULL,
    "filter_hits" DOUBLE PRECISION NOT NULL,
    "tokens" DOUBLE PRECISION NOT NULL,
    "asked" DOUBLE PRECISION NOT NULL,
    "denied" DOUBLE PRECISION NOT NULL,
    "answered" DOUBLE PRECISION NOT NULL,
    "results" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "rollups_pkey" PRIMARY KEY ("environment","agent","grain","start","generated")
);

CREATE TABLE "caller_rollups" (
    "id" BIGSERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "user_name" TEXT,
    "tenant" TEXT,
    "runtime" TEXT,
    "calls" DOUBLE PRECISION NOT NULL,
    "sensitive" DOUBLE PRECISION NOT NULL,
    "denials" DOUBLE PRECISION NOT NULL,
    "rejections" DOUBLE PRECISION NOT NULL,
    "errors" DOUBLE PRECISION NOT NULL,
    "filter_hits" DOUBLE PRECISION NOT NULL,
    "tokens" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "caller_rollups_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "denial_rollups" (
    "grain" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "agent" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "count" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "denial_rollups_pkey" PRIMARY KEY ("grain","environment","start","agent","tool","rule")
);

CREATE TABLE "first_uses" (
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "first_uses_pkey" PRIMARY KEY ("environment","agent","kind","name")
);

CREATE TABLE "rollup_cursor" (
    "id" INTEGER NOT NULL,
    "txn" BIGINT NOT NULL,

    CONSTRAINT "rollup_cursor_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "notification_outbox" (
    "id" BIGSERIAL NOT NULL,
    "notice" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notification_outbox_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "notification_channels" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "kinds" TEXT[],
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "host" TEXT NOT NULL,
    "sealed_settings" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notification_channels_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "push_devices" (
    "id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "endpoint_hash" TEXT NOT NULL,
    "sealed_subscription" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "push_devices_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "push_keys" (
    "id" INTEGER NOT NULL,
    "public_key" TEXT NOT NULL,
    "sealed_private_key" TEXT NOT NULL,

    CONSTRAINT "push_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "notification_deliveries" (
    "id" BIGSERIAL NOT NULL,
    "message_id" UUID NOT NULL,
    "notice" TEXT NOT NULL,
    "key_hash" TEXT,
    "type" TEXT NOT NULL,
    "destination" TEXT NOT NULL,
    "recipient" TEXT,
    "channel_id" UUID,
    "device_id" UUID,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "detail" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "due_at" TIMESTAMPTZ(3),

    CONSTRAINT "notification_deliveries_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "task_reviews" (
    "id" UUID NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "request_id" TEXT NOT NULL,
    "task_id" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "opened_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "decided_by" TEXT,
    "decided_at" TIMESTAMPTZ(3),
    "note" TEXT,

    CONSTRAINT "task_reviews_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "rollbacks" (
    "id" UUID NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "request_id" TEXT NOT NULL,
    "task_id" TEXT NOT NULL,
    "write_id" TEXT NOT NULL,
    "place" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "asked_by" TEXT NOT NULL,
    "reason" TEXT,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "rollbacks_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "review_cursor" (
    "id" INTEGER NOT NULL,
    "after" TEXT NOT NULL,

    CONSTRAINT "review_cursor_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "runtimes" (
    "key_id" UUID NOT NULL,
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "loaded" JSONB NOT NULL,
    "controls_digest" TEXT,
    "error" TEXT,
    "signed_off" BOOLEAN NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "runtimes_pkey" PRIMARY KEY ("key_id","id")
);
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");
CREATE UNIQUE INDEX "users_identity_key" ON "users"("identity");
CREATE INDEX "sessions_user_id_idx" ON "sessions"("user_id");
CREATE UNIQUE INDEX "keys_token_hash_key" ON "keys"("token_hash");
CREATE INDEX "approvals_status_created_at_idx" ON "approvals"("status", "created_at");
CREATE INDEX "approvals_created_at_idx" ON "approvals"("created_at");
CREATE INDEX "approvals_request_id_idx" ON "approvals"("request_id");
CREATE INDEX "approvals_agent_tool_created_at_idx" ON "approvals"("agent", "tool", "created_at");
CREATE INDEX "approvals_decided_at_idx" ON "approvals"("decided_at");
CREATE UNIQUE INDEX "passkeys_credential_id_key" ON "passkeys"("credential_id");
CREATE INDEX "passkeys_user_id_idx" ON "passkeys"("user_id");
CREATE INDEX "events_txn_idx" ON "events"("txn");
CREATE INDEX "events_request_id_call_id_idx" ON "events"("request_id", "call_id");
CREATE INDEX "events_occurred_at_idx" ON "events"("occurred_at");
CREATE INDEX "events_agent_occurred_at_idx" ON "events"("agent", "occurred_at");
CREATE INDEX "checkpoints_sealed_at_idx" ON "checkpoints"("sealed_at");
CREATE INDEX "unpaired_calls_request_id_idx" ON "unpaired_calls"("request_id");
CREATE INDEX "unpaired_calls_occurred_at_idx" ON "unpaired_calls"("occurred_at");
CREATE INDEX "drill_runs_environment_agent_ran_at_idx" ON "drill_runs"("environment", "agent", "ran_at");
CREATE INDEX "breaker_changes_at_idx" ON "breaker_changes"("at");
CREATE INDEX "alerts_environment_agent_last_seen_at_idx" ON "alerts"("environment", "agent", "last_seen_at");
CREATE INDEX "alerts_status_started_at_idx" ON "alerts"("status", "started_at");
CREATE INDEX "alerts_started_at_idx" ON "alerts"("started_at");
CREATE INDEX "rollups_grain_start_idx" ON "rollups"("grain", "start");
CREATE INDEX "caller_rollups_agent_start_idx" ON "caller_rollups"("agent", "start");
CREATE UNIQUE INDEX "push_devices_endpoint_hash_key" ON "push_devices"("endpoint_hash");
CREATE INDEX "push_devices_user_id_idx" ON "push_devices"("user_id");
CREATE INDEX "notification_deliveries_due_at_idx" ON "notification_deliveries"("due_at");
CREATE INDEX "notification_deliveries_key_hash_idx" ON "notification_deliveries"("key_hash");
CREATE INDEX "notification_deliveries_channel_id_id_idx" ON "notification_deliveries"("channel_id", "id");
CREATE INDEX "notification_deliveries_device_id_idx" ON "notification_deliveries"("device_id");
CREATE INDEX "notification_deliveries_created_at_idx" ON "notification_deliveries"("created_at");
CREATE INDEX "task_reviews_status_opened_at_idx" ON "task_reviews"("status", "opened_at");
CREATE INDEX "task_reviews_opened_at_idx" ON "task_reviews"("opened_at");
CREATE UNIQUE INDEX "task_reviews_request_id_task_id_agent_environment_key" ON "task_reviews"("request_id", "task_id", "agent", "environment");
CREATE INDEX "rollbacks_status_environment_idx" ON "rollbacks"("status", "environment");
CREATE UNIQUE INDEX "rollbacks_request_id_write_id_agent_environment_key" ON "rollbacks"("request_id", "write_id", "agent", "environment");
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "invitations" ADD CONSTRAINT "invitations_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "keys" ADD CONSTRAINT "keys_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "deployments" ADD CONSTRAINT "deployments_environment_fkey" FOREIGN KEY ("environment") REFERENCES "environments"("name") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "deployments" ADD CONSTRAINT "deployments_agent_version_fkey" FOREIGN KEY ("agent", "version") REFERENCES "agent_versions"("agent", "version") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_environment_fkey" FOREIGN KEY ("environment") REFERENCES "environments"("name") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_environment_fkey" FOREIGN KEY ("environment") REFERENCES "environments"("name") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "push_devices" ADD CONSTRAINT "push_devices_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "notification_deliveries" ADD CONSTRAINT "notification_deliveries_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "notification_channels"("id") ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "notification_deliveries" ADD CONSTRAINT "notification_deliveries_device_id_fkey" FOREIGN KEY ("device_id") REFERENCES "push_devices"("id") ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "runtimes" ADD CONSTRAINT "runtimes_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "keys"("id") ON DELETE CASCADE ON UPDATE CASCADE;
