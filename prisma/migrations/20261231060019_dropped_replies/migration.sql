-- AlterTable
ALTER TABLE "Trajectory" ADD COLUMN     "droppedReplyCount" INTEGER NOT NULL DEFAULT 0;
