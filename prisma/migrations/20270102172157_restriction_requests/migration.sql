-- AlterTable
ALTER TABLE "restrictions" ADD COLUMN     "requests" TEXT[] DEFAULT ARRAY[]::TEXT[];
