ALTER TABLE "skill_versions" DROP CONSTRAINT "skill_versions_skill_id_hash_unique";--> statement-breakpoint
ALTER TABLE "skill_versions" ADD COLUMN "hash_with_modes" text;--> statement-breakpoint
ALTER TABLE "skill_versions" ADD CONSTRAINT "skill_versions_skill_id_hash_with_modes_unique" UNIQUE("skill_id","hash_with_modes");