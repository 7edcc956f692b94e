CREATE TABLE "review_claims" (
	"key" uuid PRIMARY KEY NOT NULL,
	"executor" uuid NOT NULL
);
--> statement-breakpoint
CREATE TABLE "review_tasks" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"teams" text[] NOT NULL,
	"filters" jsonb,
	"model" text NOT NULL,
	"max_cost_usd" double precision NOT NULL,
	"status" text DEFAULT 'queued' NOT NULL,
	"message" text,
	"turns" integer DEFAULT 0 NOT NULL,
	"reviewed" integer DEFAULT 0 NOT NULL,
	"corrections" integer DEFAULT 0 NOT NULL,
	"unanswered" integer DEFAULT 0 NOT NULL,
	"spent_usd" double precision,
	"spent_tokens" bigint,
	"unpriced_tokens" bigint DEFAULT 0 NOT NULL,
	"for_workers" boolean NOT NULL,
	"cancel_requested" boolean DEFAULT false NOT NULL,
	"executor" uuid,
	"heartbeat_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "source_ids" uuid[];--> statement-breakpoint
ALTER TABLE "teams" ADD COLUMN "review_budget_usd" double precision;--> statement-breakpoint
ALTER TABLE "teams" ADD COLUMN "review_model" text;--> statement-breakpoint
ALTER TABLE "teams" ADD COLUMN "review_due_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE INDEX "review_tasks_time" ON "review_tasks" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "reviews_topics" ON "reviews" USING btree ("team","reviewed_at") WHERE "reviews"."topic" is not null;