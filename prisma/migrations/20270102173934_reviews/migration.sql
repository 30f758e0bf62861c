-- CreateTable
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

-- CreateTable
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

-- CreateTable
CREATE TABLE "review_cursor" (
    "id" INTEGER NOT NULL,
    "after" TEXT NOT NULL,

    CONSTRAINT "review_cursor_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "task_reviews_status_opened_at_idx" ON "task_reviews"("status", "opened_at");

-- CreateIndex
CREATE UNIQUE INDEX "task_reviews_request_id_task_id_agent_environment_key" ON "task_reviews"("request_id", "task_id", "agent", "environment");

-- CreateIndex
CREATE INDEX "rollbacks_status_environment_idx" ON "rollbacks"("status", "environment");

-- CreateIndex
CREATE UNIQUE INDEX "rollbacks_request_id_write_id_agent_environment_key" ON "rollbacks"("request_id", "write_id", "agent", "environment");
