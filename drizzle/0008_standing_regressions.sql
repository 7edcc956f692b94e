CREATE INDEX "runs_regressed" ON "runs" USING btree ("benchmark_id","created_at") WHERE "runs"."verdict" in ('regressed', 'cost_regression');--> statement-breakpoint
-- An imported line that the provider did not serve was scored 0. It is errored, and its run is summarised again.
WITH unserved AS (
	UPDATE "trials" SET "errored" = true, "passed" = false
	FROM "captures"
	WHERE "captures"."id" = "trials"."capture_id" AND "captures"."origin" <> 'benchmark' AND NOT "trials"."errored"
		AND ("captures"."status" >= 500 OR "captures"."status" IN (408, 429))
	RETURNING "trials"."run_id"
)
UPDATE "runs" SET "revision" = "revision" + 1 WHERE "id" IN (SELECT "run_id" FROM unserved);
