CREATE TABLE "skill_events" (
	"capture_id" uuid NOT NULL,
	"text_hash" uuid,
	"skill" text NOT NULL,
	"kind" text NOT NULL,
	CONSTRAINT "skill_events_capture_id_skill_kind_pk" PRIMARY KEY("capture_id","skill","kind")
);
--> statement-breakpoint
ALTER TABLE "skill_loads" ADD COLUMN "by_reading" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "skill_loads" ADD COLUMN "text_capture_id" uuid;--> statement-breakpoint
ALTER TABLE "skill_loads" ADD COLUMN "unmatched" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "skill_loads" ADD COLUMN "version_id" uuid;--> statement-breakpoint
ALTER TABLE "skill_versions" ADD COLUMN "seen_in_traffic" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "skill_loads_unmatched" ON "skill_loads" USING btree ("team","skill") WHERE "skill_loads"."unmatched";--> statement-breakpoint
CREATE INDEX "skill_loads_version" ON "skill_loads" USING btree ("version_id","timestamp") WHERE "skill_loads"."version_id" is not null;--> statement-breakpoint
INSERT INTO "stale_sessions" ("team", "session", "reread")
SELECT DISTINCT "team", "session", true FROM "captures"
WHERE "run_id" IS NULL AND "origin" <> 'benchmark' AND "active_skill" IS NOT NULL
ON CONFLICT DO NOTHING;
