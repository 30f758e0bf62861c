-- CreateTable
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
