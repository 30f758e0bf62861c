-- AlterTable
ALTER TABLE "environments" ADD COLUMN     "second_person" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "drafts" (
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "base_version" INTEGER NOT NULL,
    "updated_by" TEXT NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "drafts_pkey" PRIMARY KEY ("environment","agent")
);

-- CreateTable
CREATE TABLE "proposals" (
    "id" UUID NOT NULL,
    "environment" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "base_version" INTEGER NOT NULL,
    "proposer_id" TEXT NOT NULL,
    "proposed_by" TEXT NOT NULL,
    "proposed_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "proposals_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "guardrail_revisions" (
    "revision" INTEGER NOT NULL,
    "document" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "guardrail_revisions_pkey" PRIMARY KEY ("revision")
);

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_environment_fkey" FOREIGN KEY ("environment") REFERENCES "environments"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_environment_fkey" FOREIGN KEY ("environment") REFERENCES "environments"("name") ON DELETE CASCADE ON UPDATE CASCADE;
