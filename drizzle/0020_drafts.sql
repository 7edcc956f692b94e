CREATE TABLE "drafts" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"team" text NOT NULL,
	"skill" text NOT NULL,
	"version" integer NOT NULL,
	"skill_path" text NOT NULL,
	"model" text NOT NULL,
	"drafter_model" text NOT NULL,
	"agent" text NOT NULL,
	"trials" integer NOT NULL,
	"status" text DEFAULT 'queued' NOT NULL,
	"stage" text DEFAULT 'writing' NOT NULL,
	"message" text,
	"answers" integer DEFAULT 0 NOT NULL,
	"tests" json DEFAULT '[]'::json NOT NULL,
	"real_uses" integer DEFAULT 0 NOT NULL,
	"source_ids" uuid[] DEFAULT '{}' NOT NULL,
	"run_id" uuid,
	"baseline_id" uuid,
	"file" text,
	"max_cost_usd" double precision NOT NULL,
	"spent_usd" double precision,
	"spent_tokens" bigint,
	"unpriced_tokens" bigint DEFAULT 0 NOT NULL,
	"for_workers" boolean NOT NULL,
	"cancel_requested" boolean DEFAULT false NOT NULL,
	"executor" uuid,
	"heartbeat_at" timestamp (3) with time zone,
	"started_by" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "drafts_skill" ON "drafts" USING btree ("team","skill","created_at");