ALTER TABLE "capture_contents" ADD COLUMN "declined_commands" jsonb;--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "programs" jsonb;--> statement-breakpoint
INSERT INTO "stale_sessions" ("team", "session", "reread")
SELECT DISTINCT "team", "session", true FROM "captures" WHERE "cause_id" IS NOT NULL
UNION SELECT "team", "session", true FROM "signals" WHERE "kind" = 'declined'
ON CONFLICT DO NOTHING;
