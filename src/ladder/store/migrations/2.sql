-- Version 1 left out each game whose replies two versions had made before, even where chance had decided it.
UPDATE games SET kind = 'rated' WHERE kind = 'repeat';
DROP INDEX games_by_pair;

-- The rated games of two versions on one map: see tally/encounter.rs. ../../upgrade.rs fills it from the stored games.
-- All is from the side of `version`, which has the lower key. A 1 or 2 in a name is the seat that it had.
CREATE TABLE encounters (
    version INTEGER NOT NULL,
    opponent INTEGER NOT NULL,
    -- Empty in a game with no maps.
    map TEXT NOT NULL,
    wins_1 INTEGER NOT NULL,
    draws_1 INTEGER NOT NULL,
    losses_1 INTEGER NOT NULL,
    first_game_1 INTEGER,
    wins_2 INTEGER NOT NULL,
    draws_2 INTEGER NOT NULL,
    losses_2 INTEGER NOT NULL,
    first_game_2 INTEGER,
    has_varied INTEGER NOT NULL,
    PRIMARY KEY (version, opponent, map)
) WITHOUT ROWID;
CREATE INDEX encounters_by_opponent ON encounters (opponent);

-- The same games, once from each side.
DROP TABLE meetings;
CREATE VIEW meetings (version, opponent, wins, draws, losses) AS
    SELECT version, opponent, wins_1 + wins_2, draws_1 + draws_2, losses_1 + losses_2 FROM encounters
    UNION ALL
    SELECT opponent, version, losses_1 + losses_2, draws_1 + draws_2, wins_1 + wins_2 FROM encounters;

-- The turns on which it was not at fault. Version 1 did not count them, so each of its games stands for one.
ALTER TABLE versions ADD COLUMN sound_turns INTEGER NOT NULL DEFAULT 0;
UPDATE versions SET sound_turns = games;

-- Why this machine cannot check it or play it at present. That is no fault of the version's.
ALTER TABLE versions ADD COLUMN trouble TEXT;
CREATE INDEX troubled_versions ON versions (key) WHERE trouble IS NOT NULL;

-- Players are now confined unless the ladder was made with `--sandbox=off`.
ALTER TABLE versions ADD COLUMN was_checked_unconfined INTEGER NOT NULL DEFAULT 0;
UPDATE versions SET was_checked_unconfined = (SELECT settings ->> 'sandbox' IS NULL FROM ladder);

-- A running server keeps its own troubles in memory, where a full disk cannot hide them.
ALTER TABLE ladder DROP COLUMN trouble;
