-- The index is derived, so it is dropped and built again in the background. Until then a search reads the text.
DROP TABLE "SearchEntry";

CREATE TABLE "SearchEntry" (
    "position" INTEGER NOT NULL,
    "turnFilters" BYTEA[],

    CONSTRAINT "SearchEntry_pkey" PRIMARY KEY ("position")
);

-- A search reads many of these rows, so they stay in their pages, uncompressed, for as long as they fit.
CREATE TABLE "SearchStripe" (
    "position" INTEGER NOT NULL,
    "stripe" INTEGER NOT NULL,
    "words" BYTEA NOT NULL,
    "filter" BYTEA NOT NULL,

    CONSTRAINT "SearchStripe_pkey" PRIMARY KEY ("position","stripe")
) WITH (toast_tuple_target = 8160);

CREATE INDEX "SearchStripe_stripe_idx" ON "SearchStripe"("stripe");

ALTER TABLE "SearchEntry" ADD CONSTRAINT "SearchEntry_position_fkey" FOREIGN KEY ("position") REFERENCES "Trajectory"("position") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "SearchStripe" ADD CONSTRAINT "SearchStripe_position_fkey" FOREIGN KEY ("position") REFERENCES "SearchEntry"("position") ON DELETE CASCADE ON UPDATE CASCADE;

-- A Bloom filter does not compress.
ALTER TABLE "SearchEntry" ALTER "turnFilters" SET STORAGE EXTERNAL;
ALTER TABLE "SearchStripe" ALTER "filter" SET STORAGE EXTERNAL;
