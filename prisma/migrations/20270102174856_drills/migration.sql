-- CreateTable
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

-- CreateTable
CREATE TABLE "own_drills" (
    "id" UUID NOT NULL,
    "document" TEXT NOT NULL,
    "created_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "own_drills_pkey" PRIMARY KEY ("id")
);

-- CreateTable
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

-- CreateIndex
CREATE INDEX "drill_runs_environment_agent_ran_at_idx" ON "drill_runs"("environment", "agent", "ran_at");
