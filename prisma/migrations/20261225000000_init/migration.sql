-- CreateEnum
CREATE TYPE "Outcome" AS ENUM ('won', 'lost', 'tied', 'resolved', 'unresolved');

-- CreateEnum
CREATE TYPE "RewriteOrigin" AS ENUM ('offline', 'model', 'person', 'imported');

-- CreateEnum
CREATE TYPE "Severity" AS ENUM ('note', 'warning', 'error');

-- CreateEnum
CREATE TYPE "RewritePart" AS ENUM ('obs', 'thought', 'act');

-- CreateEnum
CREATE TYPE "Decision" AS ENUM ('approve', 'reject');

-- CreateEnum
CREATE TYPE "VerdictScope" AS ENUM ('turn', 'trajectory', 'filter');

-- CreateEnum
CREATE TYPE "VerdictMode" AS ENUM ('queue', 'second', 'spot', 'settle');

-- CreateEnum
CREATE TYPE "SpotCheckStatus" AS ENUM ('open', 'passed', 'failed', 'stopped');

-- CreateEnum
CREATE TYPE "TurnStatus" AS ENUM ('idle', 'unwritten', 'pending', 'approved', 'rejected', 'disputed');

-- CreateEnum
CREATE TYPE "JobStatus" AS ENUM ('queued', 'running', 'paused', 'done', 'failed', 'cancelled');

-- CreateEnum
CREATE TYPE "JobRunner" AS ENUM ('worker', 'command');

-- CreateEnum
CREATE TYPE "RewriteTaskStatus" AS ENUM ('waiting', 'rewritten', 'skipped', 'failed');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'reviewer', 'admin');

-- CreateTable
CREATE TABLE "Collection" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "isExample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Collection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CollectionTrajectory" (
    "collectionId" INTEGER NOT NULL,
    "trajectoryId" TEXT NOT NULL,

    CONSTRAINT "CollectionTrajectory_pkey" PRIMARY KEY ("collectionId","trajectoryId")
);

-- CreateTable
CREATE TABLE "CollectionTournament" (
    "collectionId" INTEGER NOT NULL,
    "tournamentId" TEXT NOT NULL,

    CONSTRAINT "CollectionTournament_pkey" PRIMARY KEY ("collectionId","tournamentId")
);

-- CreateTable
-- What pages sum over every row comes first, since Postgres steps over each column that lies before one it reads.
CREATE TABLE "Trajectory" (
    "position" SERIAL NOT NULL,
    "turnCount" INTEGER NOT NULL,
    "unwrittenCount" INTEGER NOT NULL DEFAULT 0,
    "pendingCount" INTEGER NOT NULL DEFAULT 0,
    "approvedCount" INTEGER NOT NULL DEFAULT 0,
    "rejectedCount" INTEGER NOT NULL DEFAULT 0,
    "disputedCount" INTEGER NOT NULL DEFAULT 0,
    "flaggedCount" INTEGER NOT NULL DEFAULT 0,
    "bulkCount" INTEGER NOT NULL DEFAULT 0,
    "auditedCount" INTEGER NOT NULL DEFAULT 0,
    "id" TEXT NOT NULL,
    "model" TEXT,
    "exitStatus" TEXT,
    "arena" TEXT,
    "player" TEXT,
    "round" INTEGER,
    "name" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "cost" DOUBLE PRECISION,
    "stepLimit" INTEGER,
    "outcome" "Outcome",
    "splitGroup" TEXT NOT NULL,
    "contextHash" TEXT NOT NULL,
    "lacksOriginal" BOOLEAN NOT NULL,
    "secretCount" INTEGER NOT NULL,
    "importedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "tournamentId" TEXT,
    "invalidSubmission" BOOLEAN NOT NULL DEFAULT false,
    "excludedBy" TEXT,
    "exclusionNote" TEXT,
    "heldOut" BOOLEAN NOT NULL DEFAULT false,
    "quality" DOUBLE PRECISION NOT NULL,
    "weight" DOUBLE PRECISION NOT NULL,
    "profile" TEXT NOT NULL,
    "scoredWith" TEXT NOT NULL,
    "commandCount" INTEGER NOT NULL,
    "editCount" INTEGER NOT NULL,
    "checkedEditCount" INTEGER NOT NULL,
    "behaviorCounts" JSONB NOT NULL,
    "checkedWith" TEXT,

    CONSTRAINT "Trajectory_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TrajectoryText" (
    "trajectoryId" TEXT NOT NULL,
    "system" TEXT,
    "task" TEXT NOT NULL,
    "tools" TEXT,
    "closing" JSONB NOT NULL,
    "submission" TEXT,
    "secrets" JSONB NOT NULL,

    CONSTRAINT "TrajectoryText_pkey" PRIMARY KEY ("trajectoryId")
);

-- CreateTable
CREATE TABLE "Source" (
    "contentHash" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "gzip" BYTEA NOT NULL,
    "trajectoryId" TEXT,
    "tournamentId" TEXT,

    CONSTRAINT "Source_pkey" PRIMARY KEY ("contentHash")
);

-- CreateTable
CREATE TABLE "Turn" (
    "trajectoryId" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "observation" JSONB NOT NULL,
    "reply" TEXT NOT NULL,
    "reasoning" TEXT NOT NULL,
    "thought" TEXT NOT NULL,
    "commands" JSONB NOT NULL,
    "refused" BOOLEAN NOT NULL,

    CONSTRAINT "Turn_pkey" PRIMARY KEY ("trajectoryId","index")
);

-- CreateTable
CREATE TABLE "Tournament" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "arena" TEXT,
    "source" TEXT NOT NULL,
    "gamesPerRound" INTEGER,
    "plannedRounds" INTEGER,
    "heldOut" BOOLEAN NOT NULL DEFAULT false,
    "importedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Tournament_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Player" (
    "tournamentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "model" TEXT,
    "countsAs" TEXT,

    CONSTRAINT "Player_pkey" PRIMARY KEY ("tournamentId","name")
);

-- CreateTable
CREATE TABLE "MergedName" (
    "name" TEXT NOT NULL,
    "into" TEXT NOT NULL,

    CONSTRAINT "MergedName_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "ModelRun" (
    "name" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    CONSTRAINT "ModelRun_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Round" (
    "tournamentId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "winner" TEXT,
    "draws" DOUBLE PRECISION NOT NULL,
    "note" TEXT,

    CONSTRAINT "Round_pkey" PRIMARY KEY ("tournamentId","number")
);

-- CreateTable
CREATE TABLE "Score" (
    "tournamentId" TEXT NOT NULL,
    "roundNumber" INTEGER NOT NULL,
    "player" TEXT NOT NULL,
    "points" DOUBLE PRECISION NOT NULL,
    "validSubmission" BOOLEAN NOT NULL,
    "invalidReason" TEXT,

    CONSTRAINT "Score_pkey" PRIMARY KEY ("tournamentId","roundNumber","player")
);

-- CreateTable
CREATE TABLE "CodeChange" (
    "tournamentId" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "player" TEXT NOT NULL,
    "diff" TEXT NOT NULL,

    CONSTRAINT "CodeChange_pkey" PRIMARY KEY ("tournamentId","round","player")
);

-- CreateTable
CREATE TABLE "TurnBehavior" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "tags" TEXT[],
    "categories" TEXT[],
    "files" TEXT[],
    "risks" TEXT[],
    "evidence" TEXT[],

    CONSTRAINT "TurnBehavior_pkey" PRIMARY KEY ("trajectoryId","turnIndex")
);

-- CreateTable
CREATE TABLE "SearchEntry" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "isRewrite" BOOLEAN NOT NULL,
    "words" tsvector NOT NULL,

    CONSTRAINT "SearchEntry_pkey" PRIMARY KEY ("trajectoryId","turnIndex","isRewrite")
);

-- CreateTable
CREATE TABLE "Rewrite" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "obs" TEXT NOT NULL,
    "thought" TEXT NOT NULL,
    "act" TEXT NOT NULL,
    "origin" "RewriteOrigin" NOT NULL,
    "author" TEXT,
    "requestId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Rewrite_pkey" PRIMARY KEY ("trajectoryId","turnIndex","version")
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "recipeId" INTEGER NOT NULL,
    "prompt" TEXT NOT NULL,
    "clipped" TEXT[],
    "seconds" DOUBLE PRECISION NOT NULL,
    "inputTokens" INTEGER NOT NULL,
    "outputTokens" INTEGER NOT NULL,
    "cost" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("trajectoryId","turnIndex","version")
);

-- CreateTable
CREATE TABLE "Recipe" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "settings" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Recipe_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PilotResult" (
    "jobId" TEXT NOT NULL,
    "recipeId" INTEGER NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "text" JSONB,
    "findings" JSONB NOT NULL DEFAULT '[]',
    "error" TEXT,
    "prompt" TEXT NOT NULL DEFAULT '',
    "inputTokens" INTEGER NOT NULL DEFAULT 0,
    "outputTokens" INTEGER NOT NULL DEFAULT 0,
    "cost" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "seconds" DOUBLE PRECISION NOT NULL DEFAULT 0,

    CONSTRAINT "PilotResult_pkey" PRIMARY KEY ("jobId","recipeId","trajectoryId","turnIndex")
);

-- CreateTable
CREATE TABLE "Finding" (
    "id" SERIAL NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "check" TEXT NOT NULL,
    "severity" "Severity" NOT NULL,
    "message" TEXT NOT NULL,
    "wording" TEXT NOT NULL,
    "part" "RewritePart" NOT NULL,
    "start" INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    "dismissedBy" TEXT,

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Grounding" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "specifics" JSONB NOT NULL,

    CONSTRAINT "Grounding_pkey" PRIMARY KEY ("trajectoryId","turnIndex","version")
);

-- CreateTable
CREATE TABLE "Judgement" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "jobId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "answers" JSONB,
    "error" TEXT,

    CONSTRAINT "Judgement_pkey" PRIMARY KEY ("trajectoryId","turnIndex","version")
);

-- CreateTable
CREATE TABLE "Verdict" (
    "id" SERIAL NOT NULL,
    "requestId" TEXT NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER,
    "reviewer" TEXT NOT NULL,
    "decision" "Decision" NOT NULL,
    "reason" TEXT,
    "note" TEXT,
    "scope" "VerdictScope" NOT NULL,
    "mode" "VerdictMode" NOT NULL DEFAULT 'queue',
    "seconds" DOUBLE PRECISION,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Verdict_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Retraction" (
    "verdictId" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Retraction_pkey" PRIMARY KEY ("verdictId")
);

-- CreateTable
CREATE TABLE "Comment" (
    "id" TEXT NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Comment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SpotCheck" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "batch" JSONB NOT NULL,
    "batchSize" INTEGER NOT NULL,
    "tolerance" DOUBLE PRECISION NOT NULL,
    "sampleSize" INTEGER NOT NULL,
    "allowedDefects" INTEGER NOT NULL,
    "earlierIds" INTEGER[],
    "alpha" DOUBLE PRECISION NOT NULL,
    "seed" TEXT NOT NULL,
    "status" "SpotCheckStatus" NOT NULL DEFAULT 'open',
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SpotCheck_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SpotCheckTurn" (
    "spotCheckId" INTEGER NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "draw" INTEGER,
    "requestId" TEXT,
    "reviewer" TEXT,
    "defect" TEXT,
    "undone" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "SpotCheckTurn_pkey" PRIMARY KEY ("spotCheckId","trajectoryId","turnIndex")
);

-- CreateTable
CREATE TABLE "Lease" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "spotCheck" INTEGER NOT NULL,
    "reviewer" TEXT NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("trajectoryId","turnIndex","spotCheck")
);

-- CreateTable
CREATE TABLE "Bookmark" (
    "reviewer" TEXT NOT NULL,
    "queue" JSONB NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,

    CONSTRAINT "Bookmark_pkey" PRIMARY KEY ("reviewer")
);

-- CreateTable
CREATE TABLE "TurnState" (
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "status" "TurnStatus" NOT NULL,
    "version" INTEGER,
    "origin" "RewriteOrigin",
    "severity" "Severity",
    "priority" INTEGER NOT NULL DEFAULT 0,
    "approvedAs" "VerdictScope",
    "soleReader" TEXT,
    "badAction" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "TurnState_pkey" PRIMARY KEY ("trajectoryId","turnIndex")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "SavedView" (
    "name" TEXT NOT NULL,
    "query" TEXT NOT NULL,

    CONSTRAINT "SavedView_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Dataset" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "settings" JSONB NOT NULL,
    "manifest" JSONB,
    "jobId" TEXT,
    "controlOf" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Dataset_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DatasetTurn" (
    "datasetId" TEXT NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "version" INTEGER,
    "exclusion" TEXT,
    "dropped" TEXT,
    "approvedAs" "VerdictScope",
    "spotCheckId" INTEGER,
    "weight" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "DatasetTurn_pkey" PRIMARY KEY ("datasetId","trajectoryId","turnIndex")
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "runner" "JobRunner" NOT NULL,
    "status" "JobStatus" NOT NULL DEFAULT 'queued',
    "input" JSONB NOT NULL,
    "result" JSONB,
    "error" TEXT,
    "unit" TEXT NOT NULL,
    "total" INTEGER NOT NULL DEFAULT 0,
    "done" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "cost" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "crashes" INTEGER NOT NULL DEFAULT 0,
    "leaseToken" TEXT,
    "leaseUntil" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seconds" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Job_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RewriteTask" (
    "jobId" TEXT NOT NULL,
    "trajectoryId" TEXT NOT NULL,
    "turnIndex" INTEGER NOT NULL,
    "replaces" INTEGER,
    "status" "RewriteTaskStatus" NOT NULL DEFAULT 'waiting',
    "reply" JSONB,
    "error" TEXT,

    CONSTRAINT "RewriteTask_pkey" PRIMARY KEY ("jobId","trajectoryId","turnIndex")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "datasetId" TEXT NOT NULL,
    "preset" TEXT NOT NULL,
    "backend" TEXT NOT NULL,
    "commands" TEXT NOT NULL,
    "settings" JSONB NOT NULL,
    "jobId" TEXT NOT NULL,
    "submission" JSONB,
    "phase" TEXT,
    "notices" TEXT[],
    "secondsLeft" DOUBLE PRECISION,
    "result" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunStep" (
    "runId" TEXT NOT NULL,
    "step" INTEGER NOT NULL,
    "loss" DOUBLE PRECISION NOT NULL,
    "learningRate" DOUBLE PRECISION NOT NULL,
    "tokensPerSecond" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "RunStep_pkey" PRIMARY KEY ("runId","step")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" "Role" NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "scope" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ(3),
    "refreshTokenExpiresAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "hash" TEXT NOT NULL,
    "name" TEXT,
    "role" "Role" NOT NULL,
    "issuer" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PasswordTries" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "PasswordTries_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE UNIQUE INDEX "Collection_name_key" ON "Collection"("name");

-- CreateIndex
CREATE INDEX "CollectionTrajectory_trajectoryId_idx" ON "CollectionTrajectory"("trajectoryId");

-- CreateIndex
CREATE INDEX "CollectionTournament_tournamentId_idx" ON "CollectionTournament"("tournamentId");

-- CreateIndex
CREATE UNIQUE INDEX "Trajectory_position_key" ON "Trajectory"("position");

-- CreateIndex
CREATE INDEX "Trajectory_tournamentId_round_idx" ON "Trajectory"("tournamentId", "round");

-- CreateIndex
CREATE INDEX "Trajectory_model_idx" ON "Trajectory"("model");

-- CreateIndex
CREATE INDEX "Trajectory_contextHash_idx" ON "Trajectory"("contextHash");

-- CreateIndex
CREATE INDEX "Source_trajectoryId_idx" ON "Source"("trajectoryId");

-- CreateIndex
CREATE INDEX "Source_tournamentId_idx" ON "Source"("tournamentId");

-- CreateIndex
CREATE INDEX "SearchEntry_words_idx" ON "SearchEntry" USING GIN ("words");

-- CreateIndex
CREATE INDEX "ModelCall_recipeId_idx" ON "ModelCall"("recipeId");

-- CreateIndex
CREATE UNIQUE INDEX "Recipe_name_version_key" ON "Recipe"("name", "version");

-- CreateIndex
CREATE INDEX "PilotResult_trajectoryId_turnIndex_idx" ON "PilotResult"("trajectoryId", "turnIndex");

-- CreateIndex
CREATE INDEX "Finding_trajectoryId_turnIndex_version_idx" ON "Finding"("trajectoryId", "turnIndex", "version");

-- CreateIndex
CREATE INDEX "Finding_check_wording_idx" ON "Finding"("check", "wording");

-- CreateIndex
CREATE INDEX "Judgement_jobId_idx" ON "Judgement"("jobId");

-- CreateIndex
CREATE INDEX "Verdict_trajectoryId_turnIndex_idx" ON "Verdict"("trajectoryId", "turnIndex");

-- CreateIndex
CREATE UNIQUE INDEX "Verdict_requestId_trajectoryId_turnIndex_key" ON "Verdict"("requestId", "trajectoryId", "turnIndex");

-- CreateIndex
CREATE INDEX "Comment_trajectoryId_turnIndex_idx" ON "Comment"("trajectoryId", "turnIndex");

-- CreateIndex
CREATE INDEX "SpotCheckTurn_spotCheckId_draw_idx" ON "SpotCheckTurn"("spotCheckId", "draw");

-- CreateIndex
CREATE INDEX "SpotCheckTurn_trajectoryId_turnIndex_idx" ON "SpotCheckTurn"("trajectoryId", "turnIndex");

-- CreateIndex
CREATE INDEX "TurnState_status_priority_trajectoryId_turnIndex_idx" ON "TurnState"("status", "priority" DESC, "trajectoryId", "turnIndex");

-- CreateIndex
CREATE UNIQUE INDEX "Dataset_name_version_key" ON "Dataset"("name", "version");

-- CreateIndex
CREATE INDEX "Job_status_idx" ON "Job"("status");

-- CreateIndex
CREATE INDEX "Job_createdAt_idx" ON "Job"("createdAt");

-- CreateIndex
CREATE INDEX "RewriteTask_trajectoryId_turnIndex_idx" ON "RewriteTask"("trajectoryId", "turnIndex");

-- CreateIndex
CREATE UNIQUE INDEX "Run_jobId_key" ON "Run"("jobId");

-- CreateIndex
CREATE INDEX "Run_datasetId_idx" ON "Run"("datasetId");

-- CreateIndex
CREATE UNIQUE INDEX "User_name_key" ON "User"("name");

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_name_key" ON "Invitation"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "Token_userId_idx" ON "Token"("userId");

-- AddForeignKey
ALTER TABLE "CollectionTrajectory" ADD CONSTRAINT "CollectionTrajectory_collectionId_fkey" FOREIGN KEY ("collectionId") REFERENCES "Collection"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CollectionTrajectory" ADD CONSTRAINT "CollectionTrajectory_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CollectionTournament" ADD CONSTRAINT "CollectionTournament_collectionId_fkey" FOREIGN KEY ("collectionId") REFERENCES "Collection"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CollectionTournament" ADD CONSTRAINT "CollectionTournament_tournamentId_fkey" FOREIGN KEY ("tournamentId") REFERENCES "Tournament"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trajectory" ADD CONSTRAINT "Trajectory_tournamentId_fkey" FOREIGN KEY ("tournamentId") REFERENCES "Tournament"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TrajectoryText" ADD CONSTRAINT "TrajectoryText_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Source" ADD CONSTRAINT "Source_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Source" ADD CONSTRAINT "Source_tournamentId_fkey" FOREIGN KEY ("tournamentId") REFERENCES "Tournament"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Turn" ADD CONSTRAINT "Turn_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Player" ADD CONSTRAINT "Player_tournamentId_fkey" FOREIGN KEY ("tournamentId") REFERENCES "Tournament"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelRun" ADD CONSTRAINT "ModelRun_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Round" ADD CONSTRAINT "Round_tournamentId_fkey" FOREIGN KEY ("tournamentId") REFERENCES "Tournament"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Score" ADD CONSTRAINT "Score_tournamentId_roundNumber_fkey" FOREIGN KEY ("tournamentId", "roundNumber") REFERENCES "Round"("tournamentId", "number") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CodeChange" ADD CONSTRAINT "CodeChange_tournamentId_fkey" FOREIGN KEY ("tournamentId") REFERENCES "Tournament"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TurnBehavior" ADD CONSTRAINT "TurnBehavior_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SearchEntry" ADD CONSTRAINT "SearchEntry_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Rewrite" ADD CONSTRAINT "Rewrite_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelCall" ADD CONSTRAINT "ModelCall_recipeId_fkey" FOREIGN KEY ("recipeId") REFERENCES "Recipe"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelCall" ADD CONSTRAINT "ModelCall_trajectoryId_turnIndex_version_fkey" FOREIGN KEY ("trajectoryId", "turnIndex", "version") REFERENCES "Rewrite"("trajectoryId", "turnIndex", "version") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PilotResult" ADD CONSTRAINT "PilotResult_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PilotResult" ADD CONSTRAINT "PilotResult_recipeId_fkey" FOREIGN KEY ("recipeId") REFERENCES "Recipe"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PilotResult" ADD CONSTRAINT "PilotResult_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_trajectoryId_turnIndex_version_fkey" FOREIGN KEY ("trajectoryId", "turnIndex", "version") REFERENCES "Rewrite"("trajectoryId", "turnIndex", "version") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grounding" ADD CONSTRAINT "Grounding_trajectoryId_turnIndex_version_fkey" FOREIGN KEY ("trajectoryId", "turnIndex", "version") REFERENCES "Rewrite"("trajectoryId", "turnIndex", "version") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_trajectoryId_turnIndex_version_fkey" FOREIGN KEY ("trajectoryId", "turnIndex", "version") REFERENCES "Rewrite"("trajectoryId", "turnIndex", "version") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Verdict" ADD CONSTRAINT "Verdict_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Retraction" ADD CONSTRAINT "Retraction_verdictId_fkey" FOREIGN KEY ("verdictId") REFERENCES "Verdict"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Comment" ADD CONSTRAINT "Comment_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SpotCheckTurn" ADD CONSTRAINT "SpotCheckTurn_spotCheckId_fkey" FOREIGN KEY ("spotCheckId") REFERENCES "SpotCheck"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TurnState" ADD CONSTRAINT "TurnState_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DatasetTurn" ADD CONSTRAINT "DatasetTurn_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RewriteTask" ADD CONSTRAINT "RewriteTask_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RewriteTask" ADD CONSTRAINT "RewriteTask_trajectoryId_turnIndex_fkey" FOREIGN KEY ("trajectoryId", "turnIndex") REFERENCES "Turn"("trajectoryId", "index") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RunStep" ADD CONSTRAINT "RunStep_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- lz4 is several times quicker than the default of Postgres 18 and earlier. A server built without it keeps its default.
DO $$ BEGIN
  ALTER TABLE "Turn" ALTER "observation" SET COMPRESSION lz4, ALTER "reply" SET COMPRESSION lz4,
    ALTER "reasoning" SET COMPRESSION lz4, ALTER "thought" SET COMPRESSION lz4, ALTER "commands" SET COMPRESSION lz4;
  ALTER TABLE "SearchEntry" ALTER "words" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- A source is compressed already.
ALTER TABLE "Source" ALTER "gzip" SET STORAGE EXTERNAL;
