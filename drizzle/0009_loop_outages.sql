ALTER TABLE "loops" ADD COLUMN "outages" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
-- A loop's proposal is capped by the loop's budget, and is not held out if the loop stopped before its final test.
UPDATE "proposals" SET "max_cost_usd" = "loops"."max_cost_usd" FROM "loops" WHERE "loops"."proposal_id" = "proposals"."id";--> statement-breakpoint
UPDATE "proposals" SET "held_out" = false WHERE "flags" @> '[{"kind": "not_scored_on_test"}]';
