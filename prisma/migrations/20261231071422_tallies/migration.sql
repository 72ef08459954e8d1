-- CreateTable
CREATE TABLE "FindingTally" (
    "trajectoryId" TEXT NOT NULL,
    "check" TEXT NOT NULL,
    "wording" TEXT NOT NULL,
    "severity" "Severity" NOT NULL,
    "example" TEXT NOT NULL,
    "turns" INTEGER NOT NULL,
    "dismissed" INTEGER NOT NULL,

    CONSTRAINT "FindingTally_pkey" PRIMARY KEY ("trajectoryId","check","wording")
);

-- CreateTable
CREATE TABLE "RewriteTally" (
    "trajectoryId" TEXT NOT NULL,
    "origin" "RewriteOrigin" NOT NULL,
    "recipeId" INTEGER NOT NULL,
    "check" TEXT NOT NULL,
    "rewrites" INTEGER NOT NULL,
    "judged" INTEGER NOT NULL,

    CONSTRAINT "RewriteTally_pkey" PRIMARY KEY ("trajectoryId","origin","recipeId","check")
);

-- CreateIndex
CREATE INDEX "Rewrite_origin_idx" ON "Rewrite"("origin");

-- CreateIndex
CREATE INDEX "SpotCheckTurn_defect_idx" ON "SpotCheckTurn"("defect");

-- CreateIndex
CREATE INDEX "Trajectory_quality_position_idx" ON "Trajectory"("quality", "position");

-- CreateIndex
CREATE INDEX "Trajectory_readWith_idx" ON "Trajectory"("readWith");

-- CreateIndex
CREATE INDEX "Verdict_scope_mode_idx" ON "Verdict"("scope", "mode");

-- AddForeignKey
ALTER TABLE "FindingTally" ADD CONSTRAINT "FindingTally_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RewriteTally" ADD CONSTRAINT "RewriteTally_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Tally what is already stored
INSERT INTO "FindingTally" ("trajectoryId", "check", wording, severity, example, turns, dismissed)
SELECT f."trajectoryId", f."check", f.wording, max(f.severity), min(f.message),
  count(DISTINCT f."turnIndex") FILTER (WHERE f."dismissedBy" IS NULL),
  count(DISTINCT f."turnIndex") FILTER (WHERE f."dismissedBy" IS NOT NULL)
FROM "Finding" f JOIN "TurnState" s USING ("trajectoryId", "turnIndex", version) JOIN "Trajectory" t ON t.id = s."trajectoryId"
WHERE s.status = 'pending' AND t."excludedBy" IS NULL GROUP BY 1, 2, 3;

INSERT INTO "RewriteTally" ("trajectoryId", origin, "recipeId", "check", rewrites, judged)
SELECT "trajectoryId", r.origin, coalesce(c."recipeId", 0), hit."check", count(*), count(j.answers)
FROM (
  SELECT "trajectoryId", "turnIndex", version, '' AS "check" FROM "Rewrite"
  UNION ALL SELECT DISTINCT "trajectoryId", "turnIndex", version, "check" FROM "Finding") hit
JOIN "Rewrite" r USING ("trajectoryId", "turnIndex", version)
LEFT JOIN "ModelCall" c USING ("trajectoryId", "turnIndex", version)
LEFT JOIN "Judgement" j USING ("trajectoryId", "turnIndex", version)
GROUP BY 1, 2, 3, 4;
