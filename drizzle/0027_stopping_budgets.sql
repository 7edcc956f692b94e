ALTER TABLE "budgets" ADD COLUMN "stop" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "budgets" ADD COLUMN "stopped_until" timestamp (3) with time zone;