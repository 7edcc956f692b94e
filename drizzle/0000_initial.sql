CREATE TABLE "alerts" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"team" text NOT NULL,
	"kind" text NOT NULL,
	"subject" text NOT NULL,
	"title" text NOT NULL,
	"text" text NOT NULL,
	"path" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"closed_at" timestamp (3) with time zone,
	"delivery" text NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"next_attempt_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"delivery_error" text,
	CONSTRAINT "alerts_team_kind_subject_unique" UNIQUE("team","kind","subject")
);
--> statement-breakpoint
CREATE TABLE "annotations" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"capture_id" uuid NOT NULL,
	"note" text NOT NULL,
	"author" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "api_keys" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"hash" text NOT NULL,
	"prefix" text NOT NULL,
	"name" text,
	"team" text NOT NULL,
	"role" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"last_used_at" timestamp (3) with time zone,
	CONSTRAINT "api_keys_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "benchmarks" (
	"id" uuid PRIMARY KEY NOT NULL,
	"team" text NOT NULL,
	"path" text,
	"project" text,
	"baseline_id" uuid,
	"cron" text,
	"time_zone" text,
	"cron_from_file" boolean DEFAULT false NOT NULL,
	"next_run_at" timestamp (3) with time zone,
	"schedule_error" text
);
--> statement-breakpoint
CREATE TABLE "blocks" (
	"hash" uuid NOT NULL,
	"team" text NOT NULL,
	"body" "bytea" NOT NULL,
	CONSTRAINT "blocks_hash_team_pk" PRIMARY KEY("hash","team")
);
--> statement-breakpoint
CREATE TABLE "budgets" (
	"team" text PRIMARY KEY NOT NULL,
	"monthly_usd" double precision NOT NULL,
	"thresholds" integer[] NOT NULL,
	"tz" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "capture_contents" (
	"capture_id" uuid PRIMARY KEY NOT NULL,
	"preview" text NOT NULL,
	"failure" text,
	"block_hashes" uuid[] NOT NULL,
	"body" "bytea" NOT NULL,
	"search" "tsvector" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "captures" (
	"id" uuid PRIMARY KEY NOT NULL,
	"timestamp" timestamp (3) with time zone NOT NULL,
	"input_tokens" bigint,
	"cache_read_tokens" bigint,
	"cache_write_tokens" bigint,
	"cache_write_1h_tokens" bigint,
	"output_tokens" bigint,
	"reasoning_tokens" bigint,
	"cost_pico" bigint,
	"uncached_cost_pico" bigint,
	"tool_score" double precision NOT NULL,
	"score_factor" double precision NOT NULL,
	"duration_ms" double precision,
	"ttft_ms" double precision,
	"tool_wait_ms" double precision,
	"revision" double precision,
	"response_key" bigint,
	"turn_key" bigint,
	"history_key" bigint,
	"status" integer NOT NULL,
	"tool_call_count" integer NOT NULL,
	"usage_estimated" boolean NOT NULL,
	"partial" boolean NOT NULL,
	"cut" boolean NOT NULL,
	"secondhand" boolean NOT NULL,
	"awaiting_results" boolean NOT NULL,
	"answer_id" uuid,
	"twin_id" uuid,
	"run_id" uuid,
	"cause_id" uuid,
	"team" text NOT NULL,
	"origin" text NOT NULL,
	"source_id" text,
	"project" text,
	"user" text,
	"session" text NOT NULL,
	"provider" text,
	"model" text,
	"requested_model" text,
	"active_skill" text,
	"mcp_server" text,
	"failure_kind" text,
	"billed_calls" jsonb
);
--> statement-breakpoint
CREATE TABLE "comparisons" (
	"candidate_id" uuid NOT NULL,
	"baseline_id" uuid NOT NULL,
	"brief" jsonb,
	"brief_key" text,
	"fresh" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"fresh_key" text,
	"spent_usd" double precision,
	"stop" jsonb,
	"queued" boolean DEFAULT false NOT NULL,
	"executor" uuid,
	"heartbeat_at" timestamp (3) with time zone,
	CONSTRAINT "comparisons_candidate_id_baseline_id_pk" PRIMARY KEY("candidate_id","baseline_id")
);
--> statement-breakpoint
CREATE TABLE "connector_checks" (
	"fingerprint" text PRIMARY KEY NOT NULL,
	"listing" jsonb,
	"problem" text,
	"checked_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "cost_rollups" (
	"bucket" timestamp (3) with time zone NOT NULL,
	"key" "bytea" NOT NULL,
	"team" text NOT NULL,
	"model" text,
	"project" text,
	"user" text,
	"origin" text NOT NULL,
	"skill" text,
	"server" text,
	"traffic" text NOT NULL,
	"failing" boolean NOT NULL,
	"captures" bigint NOT NULL,
	"input_tokens" bigint NOT NULL,
	"cache_read_tokens" bigint NOT NULL,
	"cache_write_tokens" bigint NOT NULL,
	"output_tokens" bigint NOT NULL,
	"reasoning_tokens" bigint NOT NULL,
	"cost_pico" numeric NOT NULL,
	"saved_pico" numeric NOT NULL,
	"priced" bigint NOT NULL,
	"unpriced" bigint NOT NULL,
	"estimated" bigint NOT NULL,
	CONSTRAINT "cost_rollups_bucket_key_pk" PRIMARY KEY("bucket","key")
);
--> statement-breakpoint
CREATE TABLE "failure_causes" (
	"id" uuid PRIMARY KEY NOT NULL,
	"team" text NOT NULL,
	"kind" text NOT NULL,
	"tool" text,
	"error" text,
	"assertion" text,
	"skill" text,
	"example" text
);
--> statement-breakpoint
CREATE TABLE "imported_files" (
	"key" text PRIMARY KEY NOT NULL,
	"stamp" text NOT NULL,
	"accepted" bigint NOT NULL,
	"rejected_count" bigint NOT NULL,
	"rejected" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "trace_spans" (
	"team" text NOT NULL,
	"trace_id" text NOT NULL,
	"span_id" text NOT NULL,
	"parent_id" text,
	"kind" text NOT NULL,
	"usage" text,
	"start_ms" double precision NOT NULL,
	"end_ms" double precision NOT NULL,
	"counted_as" text,
	"generation" integer NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "trace_spans_team_trace_id_span_id_pk" PRIMARY KEY("team","trace_id","span_id")
);
--> statement-breakpoint
CREATE TABLE "loops" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"team" text NOT NULL,
	"skill" text,
	"model" text NOT NULL,
	"benchmark_id" uuid,
	"run_id" uuid NOT NULL,
	"target" double precision NOT NULL,
	"max_rounds" integer NOT NULL,
	"candidates" integer NOT NULL,
	"max_cost_usd" double precision NOT NULL,
	"max_tokens" bigint NOT NULL,
	"spent_usd" double precision,
	"spent_tokens" bigint,
	"unpriced_tokens" bigint DEFAULT 0 NOT NULL,
	"state" text DEFAULT 'open' NOT NULL,
	"for_workers" boolean NOT NULL,
	"executor" uuid,
	"heartbeat_at" timestamp (3) with time zone,
	"cancel_requested" boolean DEFAULT false NOT NULL,
	"stage" text DEFAULT 'queued',
	"rounds" integer DEFAULT 0 NOT NULL,
	"history" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"start" jsonb,
	"best" jsonb,
	"stop_reason" text,
	"message" text,
	"proposal_id" uuid,
	"created_by" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "prices" (
	"model" text PRIMARY KEY NOT NULL,
	"price" jsonb NOT NULL,
	"updated_by" text NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "proposals" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"team" text NOT NULL,
	"skill" text NOT NULL,
	"run_id" uuid NOT NULL,
	"base_version" integer NOT NULL,
	"base_version_id" uuid NOT NULL,
	"candidate_version_id" uuid,
	"origin" text NOT NULL,
	"parent_id" uuid,
	"objective" text NOT NULL,
	"model" text NOT NULL,
	"proposer_model" text NOT NULL,
	"rationale" text DEFAULT '' NOT NULL,
	"edits" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"evidence" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"flags" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"held_out" boolean DEFAULT false NOT NULL,
	"effect" jsonb,
	"comparison" jsonb,
	"max_cost_usd" double precision,
	"spent_usd" double precision,
	"spent_tokens" bigint,
	"status" text DEFAULT 'preparing' NOT NULL,
	"reason" text,
	"stage" text DEFAULT 'queued',
	"stage_run_id" uuid,
	"heartbeat_at" timestamp (3) with time zone,
	"created_by" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"decided_by" text,
	"decided_at" timestamp (3) with time zone,
	"approved_version" integer,
	"written_path" text
);
--> statement-breakpoint
CREATE TABLE "routing_checks" (
	"benchmark_id" uuid PRIMARY KEY NOT NULL,
	"tools" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"answers" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"answered_for" text,
	"queued" boolean DEFAULT false NOT NULL,
	"problem" text,
	"checked_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"team" text NOT NULL,
	"name" text NOT NULL,
	"project" text,
	"benchmark_id" uuid,
	"origin" text DEFAULT 'imported' NOT NULL,
	"purpose" text DEFAULT 'benchmark' NOT NULL,
	"group_id" uuid,
	"variant" text,
	"model" text,
	"skills" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"spec" json,
	"plan" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"planned_trials" integer,
	"pass_score" double precision DEFAULT 80 NOT NULL,
	"min_pass_rate" double precision DEFAULT 1 NOT NULL,
	"max_cost_usd" double precision,
	"spent_usd" double precision,
	"status" text DEFAULT 'complete' NOT NULL,
	"stop_reason" text,
	"stop_message" text,
	"for_workers" boolean DEFAULT false NOT NULL,
	"executor" uuid,
	"heartbeat_at" timestamp (3) with time zone,
	"cancel_requested" boolean DEFAULT false NOT NULL,
	"confirm_flips" boolean DEFAULT false NOT NULL,
	"revision" integer DEFAULT 0 NOT NULL,
	"summary_revision" integer DEFAULT -1 NOT NULL,
	"summary" jsonb,
	"against" text,
	"baseline_id" uuid,
	"verdict" text,
	"started_by" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp (3) with time zone,
	CONSTRAINT "runs_team_name_unique" UNIQUE("team","name")
);
--> statement-breakpoint
CREATE TABLE "skill_loads" (
	"capture_id" uuid NOT NULL,
	"timestamp" timestamp (3) with time zone NOT NULL,
	"team" text NOT NULL,
	"skill" text NOT NULL,
	"prompt" text,
	CONSTRAINT "skill_loads_capture_id_skill_pk" PRIMARY KEY("capture_id","skill")
);
--> statement-breakpoint
CREATE TABLE "skill_files" (
	"skill_id" uuid NOT NULL,
	"hash" text NOT NULL,
	"content" "bytea" NOT NULL,
	CONSTRAINT "skill_files_skill_id_hash_pk" PRIMARY KEY("skill_id","hash")
);
--> statement-breakpoint
CREATE TABLE "skill_versions" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"skill_id" uuid NOT NULL,
	"version" integer,
	"hash" text NOT NULL,
	"description" text NOT NULL,
	"files" jsonb NOT NULL,
	"source" text,
	"created_by" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "skill_versions_skill_id_hash_unique" UNIQUE("skill_id","hash"),
	CONSTRAINT "skill_versions_skill_id_version_unique" UNIQUE("skill_id","version")
);
--> statement-breakpoint
CREATE TABLE "skills" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"team" text NOT NULL,
	"name" text NOT NULL,
	"current_version" integer,
	"path" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "skills_team_name_unique" UNIQUE("team","name")
);
--> statement-breakpoint
CREATE TABLE "system_values" (
	"name" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "teams" (
	"name" text PRIMARY KEY NOT NULL,
	"keep_content" boolean DEFAULT true NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "trials" (
	"capture_id" uuid PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"prompt_id" text NOT NULL,
	"prompt_text" text NOT NULL,
	"trial" integer NOT NULL,
	"errored" boolean NOT NULL,
	"passed" boolean NOT NULL,
	"untimed_score" double precision NOT NULL,
	"tool_schema_tokens" bigint,
	"assertions" jsonb NOT NULL,
	"skills" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "user_accounts" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"user_id" text NOT NULL,
	"account_id" text NOT NULL,
	"provider_id" text NOT NULL,
	"password" text,
	"access_token" text,
	"refresh_token" text,
	"id_token" text,
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone,
	"scope" text
);
--> statement-breakpoint
CREATE TABLE "user_sessions" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"user_id" text NOT NULL,
	"token" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"ip_address" text,
	"user_agent" text,
	CONSTRAINT "user_sessions_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"email_verified" boolean DEFAULT false NOT NULL,
	"image" text,
	"admin" boolean DEFAULT false NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "verifications" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"identifier" text NOT NULL,
	"value" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "benchmarks" ADD CONSTRAINT "benchmarks_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "budgets" ADD CONSTRAINT "budgets_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "comparisons" ADD CONSTRAINT "comparisons_candidate_id_runs_id_fk" FOREIGN KEY ("candidate_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "comparisons" ADD CONSTRAINT "comparisons_baseline_id_runs_id_fk" FOREIGN KEY ("baseline_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loops" ADD CONSTRAINT "loops_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loops" ADD CONSTRAINT "loops_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loops" ADD CONSTRAINT "loops_proposal_id_proposals_id_fk" FOREIGN KEY ("proposal_id") REFERENCES "public"."proposals"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_base_version_id_skill_versions_id_fk" FOREIGN KEY ("base_version_id") REFERENCES "public"."skill_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_candidate_version_id_skill_versions_id_fk" FOREIGN KEY ("candidate_version_id") REFERENCES "public"."skill_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "routing_checks" ADD CONSTRAINT "routing_checks_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "skill_files" ADD CONSTRAINT "skill_files_skill_id_skills_id_fk" FOREIGN KEY ("skill_id") REFERENCES "public"."skills"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "skill_versions" ADD CONSTRAINT "skill_versions_skill_id_skills_id_fk" FOREIGN KEY ("skill_id") REFERENCES "public"."skills"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "skills" ADD CONSTRAINT "skills_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trials" ADD CONSTRAINT "trials_capture_id_captures_id_fk" FOREIGN KEY ("capture_id") REFERENCES "public"."captures"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trials" ADD CONSTRAINT "trials_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "user_accounts" ADD CONSTRAINT "user_accounts_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "user_sessions" ADD CONSTRAINT "user_sessions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "alerts_time" ON "alerts" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "alerts_due" ON "alerts" USING btree ("next_attempt_at") WHERE "alerts"."delivery" = 'pending';--> statement-breakpoint
CREATE INDEX "annotations_capture" ON "annotations" USING btree ("capture_id");--> statement-breakpoint
CREATE INDEX "capture_contents_search" ON "capture_contents" USING gin ("search");--> statement-breakpoint
CREATE INDEX "captures_time" ON "captures" USING btree ("timestamp","id");--> statement-breakpoint
CREATE INDEX "captures_team" ON "captures" USING btree ("team","timestamp");--> statement-breakpoint
CREATE INDEX "captures_model" ON "captures" USING btree ("model","timestamp");--> statement-breakpoint
CREATE INDEX "captures_failing" ON "captures" USING btree ("timestamp","id") WHERE "captures"."failure_kind" is not null;--> statement-breakpoint
CREATE INDEX "captures_cause" ON "captures" USING btree ("cause_id","timestamp","cost_pico","team") WHERE "captures"."cause_id" is not null;--> statement-breakpoint
CREATE INDEX "captures_session" ON "captures" USING btree ("session","timestamp");--> statement-breakpoint
CREATE INDEX "captures_run" ON "captures" USING btree ("run_id") WHERE "captures"."run_id" is not null;--> statement-breakpoint
CREATE INDEX "captures_response" ON "captures" USING btree ("response_key","secondhand") WHERE "captures"."response_key" is not null;--> statement-breakpoint
CREATE INDEX "captures_secondhand" ON "captures" USING btree ("team","timestamp") WHERE "captures"."secondhand";--> statement-breakpoint
CREATE INDEX "captures_turn" ON "captures" USING btree ("turn_key","timestamp") WHERE "captures"."turn_key" is not null;--> statement-breakpoint
CREATE INDEX "comparisons_baseline_id_index" ON "comparisons" USING btree ("baseline_id");--> statement-breakpoint
CREATE INDEX "cost_rollups_unpriced" ON "cost_rollups" USING btree ("model") WHERE "cost_rollups"."unpriced" > 0;--> statement-breakpoint
CREATE INDEX "trace_spans_age" ON "trace_spans" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "loops_time" ON "loops" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "loops_state" ON "loops" USING btree ("state");--> statement-breakpoint
CREATE INDEX "proposals_time" ON "proposals" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "proposals_status" ON "proposals" USING btree ("status","team","skill");--> statement-breakpoint
CREATE INDEX "runs_time" ON "runs" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "runs_benchmark" ON "runs" USING btree ("benchmark_id","created_at");--> statement-breakpoint
CREATE INDEX "runs_group" ON "runs" USING btree ("group_id");--> statement-breakpoint
CREATE INDEX "runs_active" ON "runs" USING btree ("heartbeat_at") WHERE "runs"."status" in ('queued', 'running') or "runs"."executor" is not null;--> statement-breakpoint
CREATE INDEX "skill_loads_skill" ON "skill_loads" USING btree ("skill","timestamp","team");--> statement-breakpoint
CREATE INDEX "trials_run_id_index" ON "trials" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "user_accounts_user_id_index" ON "user_accounts" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "user_sessions_user_id_index" ON "user_sessions" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "verifications_identifier_index" ON "verifications" USING btree ("identifier");--> statement-breakpoint
-- Settings that drizzle's schema cannot express. `npm run db:generate` appends this file to the migration.
-- Bodies arrive compressed, and Postgres would otherwise try to compress each again.
ALTER TABLE "capture_contents" ALTER COLUMN "body" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "blocks" ALTER COLUMN "body" SET STORAGE EXTERNAL;
