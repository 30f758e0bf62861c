-- DropIndex
DROP INDEX "approvals_call_digest_created_at_idx";

-- AlterTable
ALTER TABLE "approvals" DROP COLUMN "sealed_args",
DROP COLUMN "used_by_attempt",
ADD COLUMN     "answers" JSONB NOT NULL DEFAULT '[]',
ADD COLUMN     "closed_at" TIMESTAMPTZ(3),
ADD COLUMN     "closed_because" TEXT,
ADD COLUMN     "decision" TEXT,
ADD COLUMN     "edited_digest" TEXT,
ADD COLUMN     "escalate_at" TIMESTAMPTZ(3),
ADD COLUMN     "escalated_to" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "logged_edit" TEXT,
ADD COLUMN     "passkey" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "quorum" INTEGER NOT NULL DEFAULT 1,
ADD COLUMN     "remind_at" TIMESTAMPTZ(3),
ADD COLUMN     "retry_allowed" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "rule" TEXT,
ADD COLUMN     "sealed_brief" TEXT,
ADD COLUMN     "sealed_call" TEXT,
ADD COLUMN     "task_id" TEXT,
ADD COLUMN     "tenant_groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "told_attempt" TEXT,
ADD COLUMN     "tool" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "waiting_until" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "passkeys" (
    "id" UUID NOT NULL,
    "credential_id" TEXT NOT NULL,
    "user_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "public_key" BYTEA NOT NULL,
    "counter" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "passkeys_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "passkeys_credential_id_key" ON "passkeys"("credential_id");

-- CreateIndex
CREATE INDEX "passkeys_user_id_idx" ON "passkeys"("user_id");

-- CreateIndex
CREATE INDEX "approvals_agent_tool_created_at_idx" ON "approvals"("agent", "tool", "created_at");

-- CreateIndex
CREATE INDEX "approvals_decided_at_idx" ON "approvals"("decided_at");
