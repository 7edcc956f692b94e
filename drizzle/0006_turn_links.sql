CREATE TABLE "turn_links" (
	"key" bigint NOT NULL,
	"timestamp" timestamp (3) with time zone NOT NULL,
	"capture_id" uuid NOT NULL,
	CONSTRAINT "turn_links_key_timestamp_capture_id_pk" PRIMARY KEY("key","timestamp","capture_id")
);
--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "parent" jsonb;--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "parent_id" uuid;--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "carries_skill" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "captures" ADD COLUMN "carries_server" boolean DEFAULT false NOT NULL;