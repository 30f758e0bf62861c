-- CreateTable
CREATE TABLE "leases" (
    "account" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "amount" DOUBLE PRECISION NOT NULL,
    "want" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "since" TIMESTAMPTZ(6) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "counts_until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "leases_pkey" PRIMARY KEY ("account","holder")
);
