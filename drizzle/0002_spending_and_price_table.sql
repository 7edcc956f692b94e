CREATE TABLE "price_tables" (
	"updated_at" timestamp (3) with time zone PRIMARY KEY NOT NULL,
	"updated_by" text NOT NULL,
	"source" text NOT NULL,
	"providers" jsonb NOT NULL
);
--> statement-breakpoint
ALTER TABLE "proposals" ADD COLUMN "unpriced_tokens" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "unpriced_tokens" bigint DEFAULT 0 NOT NULL;