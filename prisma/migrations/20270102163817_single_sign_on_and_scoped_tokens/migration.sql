-- AlterTable
ALTER TABLE "keys" ADD COLUMN     "roles" TEXT[];

-- AlterTable
ALTER TABLE "users" ADD COLUMN     "identity" TEXT,
ADD COLUMN     "managed" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "removed_identities" (
    "identity" TEXT NOT NULL,
    "email" TEXT NOT NULL,

    CONSTRAINT "removed_identities_pkey" PRIMARY KEY ("identity")
);

-- CreateTable
CREATE TABLE "sign_in_throttles" (
    "key" VARCHAR(255) NOT NULL,
    "points" INTEGER NOT NULL DEFAULT 0,
    "expire" BIGINT,

    CONSTRAINT "sign_in_throttles_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE UNIQUE INDEX "users_identity_key" ON "users"("identity");
