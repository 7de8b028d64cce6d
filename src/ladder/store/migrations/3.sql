-- A game has one to eight seats, so each seat now has a row of its own.
CREATE TABLE seats (
    game INTEGER NOT NULL REFERENCES games (key),
    seat INTEGER NOT NULL,
    version INTEGER NOT NULL REFERENCES versions (key),
    rank INTEGER NOT NULL,
    score REAL NOT NULL,
    fault TEXT,
    -- Whether the game's log is kept. The game's row says so too, but an index can only cover one table.
    has_log INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
INSERT INTO seats
    SELECT key, 1, first, 1 + (winner IS 2), first_score, first_fault, log_bytes IS NOT NULL FROM games
    UNION ALL
    SELECT key, 2, second, 1 + (winner IS 1), second_score, second_fault, log_bytes IS NOT NULL FROM games
    ORDER BY 1, 2;
CREATE INDEX logs_by_version ON seats (version, game, rank) WHERE has_log;

DROP INDEX logs_by_first;
DROP INDEX logs_by_second;
ALTER TABLE games DROP COLUMN first;
ALTER TABLE games DROP COLUMN second;
ALTER TABLE games DROP COLUMN winner;
ALTER TABLE games DROP COLUMN first_score;
ALTER TABLE games DROP COLUMN second_score;
ALTER TABLE games DROP COLUMN first_fault;
ALTER TABLE games DROP COLUMN second_fault;

-- The hash of the first rated game of each seating: see tally/encounter.rs.
CREATE TABLE seatings (
    -- The keys of the versions in seat order, with spaces between them.
    versions TEXT NOT NULL,
    -- Empty in a game with no maps.
    map TEXT NOT NULL,
    first_game INTEGER NOT NULL,
    PRIMARY KEY (versions, map)
) WITHOUT ROWID;
INSERT INTO seatings
    SELECT version || ' ' || opponent, map, first_game_1 FROM encounters WHERE first_game_1 IS NOT NULL
    UNION ALL
    SELECT opponent || ' ' || version, map, first_game_2 FROM encounters WHERE first_game_2 IS NOT NULL;

DROP VIEW meetings;
DROP INDEX encounters_by_opponent;
ALTER TABLE encounters RENAME TO encounters_by_seat;

-- The rated games that two versions have both been in, on one map. All is from the side of `version`, which has the
-- lower key.
CREATE TABLE encounters (
    version INTEGER NOT NULL,
    opponent INTEGER NOT NULL,
    map TEXT NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    -- The same, for only the first game of each seating. These matter only until the games have varied.
    first_wins INTEGER NOT NULL,
    first_draws INTEGER NOT NULL,
    first_losses INTEGER NOT NULL,
    has_varied INTEGER NOT NULL,
    PRIMARY KEY (version, opponent, map)
) WITHOUT ROWID;
INSERT INTO encounters
    SELECT version, opponent, map, wins_1 + wins_2, draws_1 + draws_2, losses_1 + losses_2,
           min(wins_1, 1) + min(wins_2, 1), min(draws_1, 1) + min(draws_2, 1), min(losses_1, 1) + min(losses_2, 1),
           has_varied
    FROM encounters_by_seat;
DROP TABLE encounters_by_seat;
CREATE INDEX encounters_by_opponent ON encounters (opponent);

-- The same games, once from each side.
CREATE VIEW meetings (version, opponent, wins, draws, losses) AS
    SELECT version, opponent, wins, draws, losses FROM encounters
    UNION ALL
    SELECT opponent, version, losses, draws, wins FROM encounters;

-- The scores of a version's rated games, as stats/mean.rs keeps them. Only a solo game uses them. Its mean score and
-- that mean's error then stand in the columns `elo` and `error`.
ALTER TABLE versions ADD COLUMN score_sum REAL NOT NULL DEFAULT 0;
ALTER TABLE versions ADD COLUMN score_squares REAL NOT NULL DEFAULT 0;
