-- Settings that drizzle's schema cannot express. `npm run db:generate` appends this file to the migration.
-- Bodies arrive compressed, and Postgres would otherwise try to compress each again.
ALTER TABLE "capture_contents" ALTER COLUMN "body" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "blocks" ALTER COLUMN "body" SET STORAGE EXTERNAL;
