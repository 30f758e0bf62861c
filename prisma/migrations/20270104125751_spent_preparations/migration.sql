-- CreateTable
CREATE TABLE "spent_preparations" (
    "id" TEXT NOT NULL,
    "spender" TEXT,
    "spent_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "spent_preparations_pkey" PRIMARY KEY ("id")
);
