INSERT INTO "environments" ("name") VALUES ('production'), ('staging'), ('development'), ('demo');
INSERT INTO "event_clock" VALUES (1, 0, 0);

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

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "agent_versions" EXECUTE FUNCTION refuse_change();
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
