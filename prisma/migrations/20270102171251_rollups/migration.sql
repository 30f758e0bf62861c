-- AlterTable
ALTER TABLE "events" ADD COLUMN     "rule" TEXT,
ADD COLUMN     "runtime" TEXT,
ADD COLUMN     "sensitive" TEXT,
ADD COLUMN     "status" TEXT,
ADD COLUMN     "tokens" TEXT;

-- CreateTable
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

-- CreateTable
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

-- CreateTable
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

-- CreateTable
CREATE TABLE "first_uses" (
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "first_uses_pkey" PRIMARY KEY ("environment","agent","kind","name")
);

-- CreateTable
CREATE TABLE "rollup_cursor" (
    "id" INTEGER NOT NULL,
    "txn" BIGINT NOT NULL,

    CONSTRAINT "rollup_cursor_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "rollups_grain_start_idx" ON "rollups"("grain", "start");

-- CreateIndex
CREATE INDEX "caller_rollups_agent_start_idx" ON "caller_rollups"("agent", "start");
