ALTER TABLE "checkpoints" ADD COLUMN "sealed_at" TIMESTAMPTZ(3) NOT NULL;

CREATE INDEX "checkpoints_sealed_at_idx" ON "checkpoints" ("sealed_at");
