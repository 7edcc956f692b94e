CREATE TABLE "removed_people" (
	"email" text PRIMARY KEY NOT NULL,
	"subject" text,
	"removed_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "memberships" DROP CONSTRAINT "memberships_user_id_team_pk";--> statement-breakpoint
ALTER TABLE "memberships" ADD COLUMN "from_groups" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "memberships" ADD CONSTRAINT "memberships_user_id_team_from_groups_pk" PRIMARY KEY("user_id","team","from_groups");--> statement-breakpoint
ALTER TABLE "users" ADD COLUMN "group_admin" boolean DEFAULT false NOT NULL;