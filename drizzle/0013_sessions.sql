CREATE TABLE "reviews" (
	"turn_id" uuid PRIMARY KEY NOT NULL,
	"capture_id" uuid NOT NULL,
	"reviewed_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"team" text NOT NULL,
	"model" text NOT NULL,
	"correction" text,
	"quote" text,
	"topic" text,
	"skill" text
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"started_at" timestamp (3) with time zone NOT NULL,
	"ended_at" timestamp (3) with time zone NOT NULL,
	"input_tokens" bigint NOT NULL,
	"output_tokens" bigint NOT NULL,
	"cost_pico" bigint,
	"calls" integer NOT NULL,
	"unpriced" integer NOT NULL,
	"failures" integer NOT NULL,
	"team" text NOT NULL,
	"session" text NOT NULL,
	"skills" jsonb NOT NULL,
	"turns" integer NOT NULL,
	"title_capture_id" uuid NOT NULL,
	"title_event" integer,
	"origin" text NOT NULL,
	"user" text,
	"project" text,
	"signals" jsonb NOT NULL,
	CONSTRAINT "sessions_session_team_pk" PRIMARY KEY("session","team")
);
--> statement-breakpoint
CREATE TABLE "signals" (
	"timestamp" timestamp (3) with time zone NOT NULL,
	"turn_id" uuid NOT NULL,
	"capture_id" uuid NOT NULL,
	"cause_id" uuid,
	"tokens" bigint,
	"cost_pico" bigint,
	"turn" integer NOT NULL,
	"event" integer,
	"times" integer,
	"kind" text NOT NULL,
	"team" text NOT NULL,
	"session" text NOT NULL,
	"user" text,
	"project" text,
	"model" text,
	"skill" text,
	"tool" text
);
--> statement-breakpoint
CREATE TABLE "stale_sessions" (
	"since" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"reread" boolean DEFAULT false NOT NULL,
	"team" text NOT NULL,
	"session" text NOT NULL,
	CONSTRAINT "stale_sessions_team_reread_session_pk" PRIMARY KEY("team","reread","session")
);
--> statement-breakpoint
CREATE TABLE "turns" (
	"started_at" timestamp (3) with time zone NOT NULL,
	"ended_at" timestamp (3) with time zone NOT NULL,
	"input_tokens" bigint NOT NULL,
	"output_tokens" bigint NOT NULL,
	"cost_pico" bigint,
	"calls" integer NOT NULL,
	"unpriced" integer NOT NULL,
	"failures" integer NOT NULL,
	"team" text NOT NULL,
	"session" text NOT NULL,
	"skills" jsonb NOT NULL,
	"id" uuid NOT NULL,
	"number" integer NOT NULL,
	"capture_id" uuid NOT NULL,
	"prompt_event" integer,
	"idle_ms" double precision,
	"ending" text NOT NULL,
	"capture_ids" uuid[] NOT NULL,
	CONSTRAINT "turns_session_team_number_pk" PRIMARY KEY("session","team","number")
);
--> statement-breakpoint
ALTER TABLE "capture_contents" ADD COLUMN "event_texts" jsonb;--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "agent" text;--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "events" jsonb;--> statement-breakpoint
CREATE INDEX "reviews_capture" ON "reviews" USING btree ("capture_id");--> statement-breakpoint
CREATE INDEX "sessions_time" ON "sessions" USING btree ("ended_at");--> statement-breakpoint
CREATE INDEX "sessions_team" ON "sessions" USING btree ("team","ended_at");--> statement-breakpoint
CREATE INDEX "sessions_cost" ON "sessions" USING btree ("cost_pico");--> statement-breakpoint
CREATE INDEX "signals_session" ON "signals" USING btree ("session","team");--> statement-breakpoint
CREATE INDEX "signals_kind" ON "signals" USING btree ("kind","timestamp");--> statement-breakpoint
CREATE INDEX "signals_skill" ON "signals" USING btree ("skill","timestamp") WHERE "signals"."skill" is not null;--> statement-breakpoint
INSERT INTO "stale_sessions" ("team", "session", "reread")
SELECT DISTINCT "team", "session", true FROM "captures"
WHERE ("run_id" IS NULL AND "origin" <> 'benchmark') OR "cause_id" IS NOT NULL;
