CREATE TABLE "installation" (
    "id" INTEGER NOT NULL CHECK ("id" = 1),
    "secret_fingerprint" TEXT NOT NULL,

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);
