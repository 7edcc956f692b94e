ALTER TABLE "runs" ADD COLUMN "pins" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "replay_of" uuid;--> statement-breakpoint
ALTER TABLE "trials" ADD COLUMN "replayed" jsonb;