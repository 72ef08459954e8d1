-- AlterTable
ALTER TABLE "Trajectory" ADD COLUMN     "headline" TEXT,
ADD COLUMN     "title" TEXT NOT NULL DEFAULT '';

-- Until the upgrade job has read each task.
UPDATE "Trajectory" SET "title" = "name";
