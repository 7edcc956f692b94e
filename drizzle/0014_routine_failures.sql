DROP INDEX "captures_cause";--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "routine" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "cost_rollups" ADD COLUMN "routine" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "cost_totals" ADD COLUMN "routine" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "failure_causes" ADD COLUMN "category" text;--> statement-breakpoint
ALTER TABLE "failure_causes" ADD COLUMN "routine" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "captures_cause" ON "captures" USING btree ("cause_id","timestamp","cost_pico","team","routine","session","user") WHERE "captures"."cause_id" is not null;--> statement-breakpoint
INSERT INTO "stale_sessions" ("team", "session", "reread")
SELECT DISTINCT "team", "session", true FROM "captures" WHERE "cause_id" IS NOT NULL
ON CONFLICT DO NOTHING;
