-- CreateTable
CREATE TABLE "restrictions" (
    "id" TEXT NOT NULL,
    "environment" TEXT,
    "scope" JSONB NOT NULL,
    "level" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "actor" TEXT,
    "alert_id" UUID,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "restrictions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "breaker_changes" (
    "id" SERIAL NOT NULL,
    "environment" TEXT,
    "agent" TEXT,
    "text" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "breaker_changes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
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

-- CreateIndex
CREATE INDEX "breaker_changes_at_idx" ON "breaker_changes"("at");

-- CreateIndex
CREATE INDEX "alerts_environment_agent_last_seen_at_idx" ON "alerts"("environment", "agent", "last_seen_at");

-- CreateIndex
CREATE INDEX "alerts_status_started_at_idx" ON "alerts"("status", "started_at");
