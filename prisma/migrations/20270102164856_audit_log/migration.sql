DROP TABLE "events", "streams";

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

    CONSTRAINT "events_pkey" PRIMARY KEY ("stream", "position", "received_at")
) PARTITION BY RANGE ("received_at");

CREATE INDEX "events_txn_idx" ON "events" ("txn");
CREATE INDEX "events_request_id_call_id_idx" ON "events" ("request_id", "call_id");
CREATE INDEX "events_occurred_at_idx" ON "events" ("occurred_at");
CREATE INDEX "events_agent_occurred_at_idx" ON "events" ("agent", "occurred_at");

-- What is common is found by reading the newest events, so these hold only what is rare.
CREATE INDEX "events_out_of_order_idx" ON "events" ("stream", "seq") WHERE "seq" <> "position";
CREATE INDEX "events_parent_idx" ON "events" ("parent_request_id") WHERE "parent_request_id" IS NOT NULL;
CREATE INDEX "events_trace_idx" ON "events" ("trace_id") WHERE "trace_id" IS NOT NULL;
CREATE INDEX "events_tool_idx" ON "events" ("tool", "occurred_at") WHERE "tool" IS NOT NULL;
CREATE INDEX "events_user_idx" ON "events" ("user_name", "occurred_at") WHERE "user_name" IS NOT NULL;
CREATE INDEX "events_tenant_idx" ON "events" ("tenant", "occurred_at") WHERE "tenant" IS NOT NULL;
CREATE INDEX "events_type_idx" ON "events" ("type", "occurred_at") WHERE "type" <> 'decision' AND "type" <> 'result';
CREATE INDEX "events_outcome_idx" ON "events" ("outcome", "occurred_at") WHERE "outcome" <> 'allow';
CREATE INDEX "events_tier_idx" ON "events" ("tier", "occurred_at") WHERE "tier" <> 'low';
CREATE INDEX "events_environment_idx" ON "events" ("environment", "occurred_at") WHERE "environment" <> 'production';

CREATE TABLE "event_clock" (
    "id" INTEGER NOT NULL,
    "shift" BIGINT NOT NULL,
    "paired_until" BIGINT NOT NULL,

    CONSTRAINT "event_clock_pkey" PRIMARY KEY ("id")
);
INSERT INTO "event_clock" VALUES (1, 0, 0);

CREATE TABLE "checkpoints" (
    "number" INTEGER NOT NULL,
    "signed" TEXT NOT NULL,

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

    CONSTRAINT "unpaired_calls_pkey" PRIMARY KEY ("stream", "position")
);
CREATE INDEX "unpaired_calls_request_id_idx" ON "unpaired_calls" ("request_id");
CREATE INDEX "unpaired_calls_occurred_at_idx" ON "unpaired_calls" ("occurred_at");

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "events" EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "checkpoints" EXECUTE FUNCTION refuse_change();
CREATE TRIGGER keep_heads BEFORE DELETE OR TRUNCATE ON "streams" EXECUTE FUNCTION refuse_change();

-- Creating a table and then attaching it stalls no insert; CREATE ... PARTITION OF would.
CREATE FUNCTION add_events_partition(moment timestamptz) RETURNS text LANGUAGE plpgsql SET timezone = 'UTC' AS $$
DECLARE
    first_day timestamptz := date_trunc('month', moment);
    part text := 'events_' || to_char(moment, 'YYYY_MM');
BEGIN
    IF to_regclass(part) IS NULL THEN
        LOCK TABLE ONLY events IN SHARE UPDATE EXCLUSIVE MODE;
        IF to_regclass(part) IS NULL THEN
            EXECUTE format('CREATE TABLE %I (LIKE events)', part);
            EXECUTE format('CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I EXECUTE FUNCTION refuse_change()', part);
            EXECUTE format('ALTER TABLE events ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
                           part, first_day, first_day + interval '1 month');
        END IF;
    END IF;
    RETURN part;
END $$;

-- After a restore, stored events can be ahead of the cluster's transaction ids. The new shift comes from the time,
-- so that it also passes the cursors that followers took after the backup was made.
CREATE FUNCTION event_txn_shift() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    UPDATE event_clock SET shift = greatest(extract(epoch FROM clock_timestamp())::bigint << 30, stored.txn)
    FROM (SELECT max(txn) AS txn FROM events) stored
    WHERE stored.txn > greatest(pg_snapshot_xmax(pg_current_snapshot()), pg_current_xact_id_if_assigned())::text::bigint + shift;
    RETURN (SELECT shift FROM event_clock);
END $$;
