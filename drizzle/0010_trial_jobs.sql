DROP INDEX "trials_run_id_index";--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "workers" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "trial_order" integer[];--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "trials_taken" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "progress_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE INDEX "trials_run_id_prompt_id_index" ON "trials" USING btree ("run_id","prompt_id");--> statement-breakpoint
ALTER TABLE "runs" DROP COLUMN "crew";