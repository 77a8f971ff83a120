-- A database as version 1 wrote it. Every later release must open it.
PRAGMA user_version=1;
BEGIN TRANSACTION;
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    task TEXT NOT NULL
);
INSERT INTO "collections" VALUES(1,'Signs','photo');
CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    photo INTEGER NOT NULL,
    region TEXT,
    kind TEXT NOT NULL,
    cause TEXT NOT NULL,
    misreading TEXT NOT NULL,
    suspect INTEGER NOT NULL,
    score REAL NOT NULL,
    script TEXT NOT NULL,
    size TEXT NOT NULL,
    orientation TEXT NOT NULL,
    predicted INTEGER NOT NULL,
    found INTEGER NOT NULL,
    read INTEGER NOT NULL,
    characters INTEGER NOT NULL,
    edits INTEGER NOT NULL,
    expected TEXT NOT NULL,
    got TEXT NOT NULL,
    polygon TEXT NOT NULL,
    FOREIGN KEY (photo, run) REFERENCES readings ON DELETE CASCADE
);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    labelled INTEGER NOT NULL DEFAULT 0,  -- Its regions are all of its text.
    whole_lines INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,  -- Rises whenever its labels change.
    UNIQUE (collection, sha256, name)
);
INSERT INTO "photos" VALUES(1,1,'a.jpg','0000000000000000000000000000000000000000000000000000000000000000',640,480,1,0,0);
CREATE TABLE pictures (
    outcome INTEGER PRIMARY KEY REFERENCES outcomes ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);
CREATE TABLE predictions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    photo INTEGER NOT NULL,
    polygon TEXT NOT NULL,
    text TEXT NOT NULL,
    score REAL NOT NULL,
    risk REAL NOT NULL,
    doubts TEXT NOT NULL,
    open INTEGER NOT NULL,  -- No one has dealt with it yet.
    FOREIGN KEY (photo, run) REFERENCES readings ON DELETE CASCADE
);
CREATE TABLE readings (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    revision INTEGER NOT NULL,  -- Of the labels that its outcomes were scored against.
    error TEXT NOT NULL,
    PRIMARY KEY (photo, run)
);
CREATE TABLE regions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    polygon TEXT NOT NULL,
    text TEXT NOT NULL,
    ignored INTEGER NOT NULL,
    tag TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('imported', 'checked', 'unchecked', 'deleted')),
    skipped INTEGER NOT NULL,
    tags TEXT NOT NULL,
    note TEXT NOT NULL,
    first_polygon TEXT NOT NULL,
    first_text TEXT NOT NULL,
    key TEXT NOT NULL,
    version INTEGER NOT NULL,
    editor TEXT NOT NULL,
    UNIQUE (photo, key)
);
INSERT INTO "regions" VALUES(1,1,'[[0,0],[9,0],[9,9],[0,9]]','مخرج',0,'','checked',0,'worn','Ask again','[[0,0],[9,0],[9,9],[0,9]]','محرج','a',2,'b');
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    weights TEXT NOT NULL,
    models TEXT NOT NULL,  -- The hashes of the models that it used.
    settings TEXT NOT NULL,
    UNIQUE (collection, models, settings)
);
INSERT INTO "runs" VALUES(1,1,'weights','0000000000000000000000000000000000000000000000000000000000000000','{"format": 1, "detector": "boundary"}');
CREATE INDEX readings_by_run ON readings (run);
CREATE INDEX predictions_by_photo ON predictions (photo, run);
CREATE INDEX queue ON predictions (run, open, risk DESC);
CREATE INDEX outcomes_by_photo ON outcomes (photo, run, region);
CREATE INDEX outcomes_by_kind ON outcomes (run, kind);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('collections',1);
INSERT INTO "sqlite_sequence" VALUES('photos',1);
INSERT INTO "sqlite_sequence" VALUES('runs',1);
INSERT INTO "sqlite_sequence" VALUES('regions',1);
COMMIT;
