ALTER TABLE "proposals" ADD COLUMN "branch" text;--> statement-breakpoint
ALTER TABLE "proposals" ADD COLUMN "commit" text;