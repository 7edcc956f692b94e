-- Settings that drizzle's schema cannot express. `npm run db:generate` appends this file to the migration.
-- Bodies arrive compressed, and Postgres would otherwise try to compress each again.
ALTER TABLE "capture_contents" ALTER COLUMN "body" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "blocks" ALTER COLUMN "body" SET STORAGE EXTERNAL;--> statement-breakpoint
-- Written before every limited model call, and worthless after a crash.
ALTER TABLE "provider_limits" SET UNLOGGED;--> statement-breakpoint
-- Sums are updated in place, which needs room on their page.
ALTER TABLE "cost_totals" SET (fillfactor = 80);--> statement-breakpoint
-- No plan depends on the statistics of these, which would be most of the cost of an ANALYZE.
ALTER TABLE "capture_contents" ALTER COLUMN "search" SET STATISTICS 0, ALTER COLUMN "block_hashes" SET STATISTICS 0,
  ALTER COLUMN "body" SET STATISTICS 0, ALTER COLUMN "preview" SET STATISTICS 0, ALTER COLUMN "failure" SET STATISTICS 0;
