ALTER TABLE "comparisons" ADD COLUMN "batch" jsonb;--> statement-breakpoint
ALTER TABLE "routing_checks" ADD COLUMN "progress" jsonb;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "refused_calls" jsonb DEFAULT '[]'::jsonb NOT NULL;