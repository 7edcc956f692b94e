ALTER TABLE "benchmarks" ADD COLUMN "schedule_cap_usd" double precision;--> statement-breakpoint
ALTER TABLE "comparisons" ADD COLUMN "max_cost_usd" double precision;--> statement-breakpoint
ALTER TABLE "routing_checks" ADD COLUMN "max_cost_usd" double precision;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "accepted" boolean DEFAULT false NOT NULL;