CREATE TABLE "input_files" (
	"team" text NOT NULL,
	"hash" text NOT NULL,
	"content" "bytea" NOT NULL,
	CONSTRAINT "input_files_team_hash_pk" PRIMARY KEY("team","hash")
);
--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "agent" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "agent_version" text;--> statement-breakpoint
ALTER TABLE "input_files" ADD CONSTRAINT "input_files_team_teams_name_fk" FOREIGN KEY ("team") REFERENCES "public"."teams"("name") ON DELETE no action ON UPDATE no action;