CREATE TABLE "context_audits" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"due_at" timestamp (3) with time zone,
	"started_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"audited_at" timestamp (3) with time zone,
	"took_ms" integer DEFAULT 0 NOT NULL,
	"failed" boolean DEFAULT false NOT NULL,
	"team" text NOT NULL,
	"scope" text NOT NULL,
	"key" text NOT NULL,
	"basis" jsonb,
	"audit" text,
	"timeline" text,
	CONSTRAINT "context_audits_scope" UNIQUE("team","key")
);
--> statement-breakpoint
ALTER TABLE "teams" DROP COLUMN "erasures";