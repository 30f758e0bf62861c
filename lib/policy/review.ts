import { own } from "./json";
import type { PolicyDocument } from "./schema/document";

export function requiresReview({ review, tasks }: PolicyDocument, taskType: string | undefined): boolean {
  return review === "required" || (taskType !== undefined && own(tasks, taskType)?.review === "required");
}
