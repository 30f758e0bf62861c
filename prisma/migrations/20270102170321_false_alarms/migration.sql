-- CreateTable
CREATE TABLE "false_alarms" (
    "event_id" TEXT NOT NULL,
    "marked_by" TEXT NOT NULL,

    CONSTRAINT "false_alarms_pkey" PRIMARY KEY ("event_id")
);
