-- AlterTable
ALTER TABLE "approvals" ADD COLUMN     "tenant" TEXT,
ADD COLUMN     "user_name" TEXT;
