-- Times are seconds since 1970.

CREATE TABLE ladder (
    -- JSON: see settings.rs.
    settings TEXT NOT NULL,
    is_paused INTEGER NOT NULL DEFAULT 0,
    deadline INTEGER,
    -- The site's public address, if it is behind a proxy.
    url TEXT,
    -- Why games or checks have stopped, for the teacher.
    trouble TEXT,
    games INTEGER NOT NULL DEFAULT 0,
    log_bytes INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE entries (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    is_retired INTEGER NOT NULL DEFAULT 0,
    -- Of its versions that are ready, the one that was handed in last.
    current INTEGER REFERENCES versions (key),
    last_checked INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE versions (
    key INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries (key),
    number INTEGER NOT NULL,
    -- The hash of its files, which names its archive; or `builtin:NAME`.
    content TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    name TEXT NOT NULL,
    handed_in_at INTEGER NOT NULL,
    -- Rises each time that the entry hands anything in, the same files included.
    sequence INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('waiting', 'checking', 'ready', 'failed')),
    -- Build errors and the checklist. Only its owner and the teacher may see it.
    report TEXT NOT NULL DEFAULT '',
    -- The version that was playing when this one became ready.
    predecessor INTEGER REFERENCES versions (key),
    games INTEGER NOT NULL DEFAULT 0,
    faults INTEGER NOT NULL DEFAULT 0,
    -- The last fit, and how many games it had seen.
    elo REAL,
    error REAL,
    own_error REAL,
    rated_games INTEGER NOT NULL DEFAULT 0,
    UNIQUE (entry, number),
    UNIQUE (entry, content)
);
CREATE INDEX unchecked_versions ON versions (key) WHERE status IN ('waiting', 'checking');

CREATE TABLE games (
    key INTEGER PRIMARY KEY,
    first INTEGER NOT NULL REFERENCES versions (key),
    second INTEGER NOT NULL REFERENCES versions (key),
    played_at INTEGER NOT NULL,
    -- `repeat` is the very game that the two have played before, which is no new evidence.
    kind TEXT NOT NULL CHECK (kind IN ('rated', 'repeat', 'unrated')),
    map TEXT,
    digest TEXT NOT NULL,
    winner INTEGER,
    first_score INTEGER NOT NULL,
    second_score INTEGER NOT NULL,
    first_fault TEXT,
    second_fault TEXT,
    -- Null if its log is not kept.
    log_bytes INTEGER
);
CREATE INDEX games_by_pair ON games (first, second, digest);
CREATE INDEX logs_by_first ON games (first) WHERE log_bytes IS NOT NULL;
CREATE INDEX logs_by_second ON games (second) WHERE log_bytes IS NOT NULL;
CREATE INDEX logs_by_age ON games (key) WHERE log_bytes IS NOT NULL;

-- The rated games added up, once from each side.
CREATE TABLE meetings (
    version INTEGER NOT NULL,
    opponent INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (version, opponent)
) WITHOUT ROWID;

CREATE TABLE history (
    version INTEGER NOT NULL REFERENCES versions (key),
    games INTEGER NOT NULL,
    at INTEGER NOT NULL,
    elo REAL NOT NULL,
    error REAL NOT NULL,
    PRIMARY KEY (version, games)
) WITHOUT ROWID;

-- Unrated games that have been asked for.
CREATE TABLE challenges (
    key INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions (key),
    opponent INTEGER NOT NULL REFERENCES versions (key),
    game INTEGER REFERENCES games (key)
);
CREATE INDEX open_challenges ON challenges (key) WHERE game IS NULL;

CREATE TABLE links (
    -- The SHA-256 of the link's secret.
    hash TEXT PRIMARY KEY,
    -- Null for the teacher.
    entry INTEGER REFERENCES entries (key)
) WITHOUT ROWID;
