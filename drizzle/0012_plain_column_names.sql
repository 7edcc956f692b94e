ALTER TABLE "captures" RENAME COLUMN "secondhand" TO "indirect";--> statement-breakpoint
ALTER TABLE "captures" RENAME COLUMN "twin_id" TO "duplicate_id";--> statement-breakpoint
ALTER TABLE "comparisons" RENAME COLUMN "brief" TO "outcome";--> statement-breakpoint
ALTER TABLE "comparisons" RENAME COLUMN "brief_key" TO "outcome_key";--> statement-breakpoint
ALTER INDEX "captures_secondhand" RENAME TO "captures_indirect";
