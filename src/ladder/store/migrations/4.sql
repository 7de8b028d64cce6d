-- A season is the time for which one set of terms holds. The table `ladder` describes the present season.
ALTER TABLE ladder ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
-- Rises with each `ladder set`, which tells a running server to read the settings again.
ALTER TABLE ladder ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
-- The teacher's own page, in Markdown.
ALTER TABLE ladder ADD COLUMN page TEXT;
-- What the course's list of packages was resolved to, with spaces between the packages.
ALTER TABLE ladder ADD COLUMN course_packages TEXT;

CREATE TABLE past_seasons (
    season INTEGER PRIMARY KEY,
    settings TEXT NOT NULL,
    games INTEGER NOT NULL,
    ended_at INTEGER NOT NULL
);

-- The versions that were in the standings when a season ended, with the columns that they had in `versions`.
CREATE TABLE past_ratings (
    season INTEGER NOT NULL REFERENCES past_seasons (season),
    version INTEGER NOT NULL REFERENCES versions (key),
    games INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    sound_turns INTEGER NOT NULL,
    rated_games INTEGER NOT NULL,
    elo REAL,
    error REAL,
    own_error REAL,
    PRIMARY KEY (season, version)
) WITHOUT ROWID;

ALTER TABLE games ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
CREATE INDEX seats_by_version ON seats (version, game);

-- The season in which it was last checked. A version plays only in that season.
ALTER TABLE versions ADD COLUMN checked_season INTEGER NOT NULL DEFAULT 1;
-- About how long it takes in one game.
ALTER TABLE versions ADD COLUMN seconds REAL NOT NULL DEFAULT 0;

ALTER TABLE history RENAME TO history_of_one_season;
CREATE TABLE history (
    version INTEGER NOT NULL REFERENCES versions (key),
    season INTEGER NOT NULL,
    games INTEGER NOT NULL,
    at INTEGER NOT NULL,
    elo REAL NOT NULL,
    error REAL NOT NULL,
    PRIMARY KEY (version, season, games)
) WITHOUT ROWID;
INSERT INTO history SELECT version, 1, games, at, elo, error FROM history_of_one_season;
DROP TABLE history_of_one_season;

-- Whether its id came from a roster or a course site. ../../upgrade.rs marks the ids that were imported.
ALTER TABLE entries ADD COLUMN has_private_id INTEGER NOT NULL DEFAULT 0;
UPDATE entries SET has_private_id = key IN (SELECT entry FROM links WHERE entry IS NOT NULL);
-- What public pages call it. Null if they show its id.
ALTER TABLE entries ADD COLUMN alias TEXT;
CREATE UNIQUE INDEX entries_by_alias ON entries (alias);
-- When its uploads close, if that is later than for the class.
ALTER TABLE entries ADD COLUMN deadline INTEGER;
ALTER TABLE entries ADD COLUMN is_erased INTEGER NOT NULL DEFAULT 0;

-- Everyone who has been invited. A student's entry has their own id, or that of their team.
CREATE TABLE students (
    id TEXT PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries (key)
) WITHOUT ROWID;
CREATE INDEX students_by_entry ON students (entry);
INSERT INTO students SELECT id, key FROM entries WHERE has_private_id;

-- The ids that students had before `ladder rename`, which the teacher's roster may still hold.
CREATE TABLE former_ids (
    id TEXT PRIMARY KEY,
    student TEXT NOT NULL REFERENCES students (id) ON UPDATE CASCADE ON DELETE CASCADE
) WITHOUT ROWID;

ALTER TABLE links RENAME TO links_of_entries;
CREATE TABLE links (
    -- The SHA-256 of the link's secret.
    hash TEXT PRIMARY KEY,
    -- Null for the teacher.
    student TEXT REFERENCES students (id) ON UPDATE CASCADE ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO links SELECT hash, id FROM links_of_entries LEFT JOIN entries ON entries.key = entry;
DROP TABLE links_of_entries;

-- Each seat answers for the part of a log that it wrote. The logs so far are split evenly.
ALTER TABLE seats ADD COLUMN log_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE seats SET log_bytes = (SELECT log_bytes FROM games WHERE key = game) / (SELECT coalesce(settings ->> 'seats', 2) FROM ladder)
    WHERE has_log;
ALTER TABLE entries ADD COLUMN log_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE entries SET log_bytes =
    (SELECT coalesce(sum(seats.log_bytes), 0) FROM versions JOIN seats ON version = versions.key WHERE entry = entries.key AND has_log);

-- The keys, in the build cache, of the builds and packages that each version has used.
CREATE TABLE builds (
    key TEXT NOT NULL,
    version INTEGER NOT NULL REFERENCES versions (key),
    PRIMARY KEY (key, version)
) WITHOUT ROWID;

-- Why it will never be played. A challenge is between two entries, whichever versions they have when it is played.
ALTER TABLE challenges ADD COLUMN problem TEXT;
DROP INDEX open_challenges;
CREATE INDEX open_challenges ON challenges (key) WHERE game IS NULL AND problem IS NULL;
CREATE INDEX challenges_by_version ON challenges (version);
