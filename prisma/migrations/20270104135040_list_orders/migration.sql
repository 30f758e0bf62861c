-- CreateIndex
CREATE INDEX "alerts_started_at_idx" ON "alerts"("started_at");

-- CreateIndex
CREATE INDEX "approvals_created_at_idx" ON "approvals"("created_at");

-- CreateIndex
CREATE INDEX "task_reviews_opened_at_idx" ON "task_reviews"("opened_at");
