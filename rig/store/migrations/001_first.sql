-- What `rig up` last applied. One row.
CREATE TABLE config (
  id  INTEGER PRIMARY KEY CHECK (id = 1),
  doc TEXT NOT NULL
) STRICT;

-- doc is the whole task, its outstanding effects included. summary is its row in a list.
CREATE TABLE tasks (
  id       INTEGER PRIMARY KEY,
  uuid     TEXT NOT NULL UNIQUE,
  active   INTEGER NOT NULL,
  added_by TEXT NOT NULL,
  summary  TEXT NOT NULL,
  doc      TEXT NOT NULL
) STRICT;
CREATE INDEX tasks_active ON tasks (id) WHERE active = 1;

CREATE TABLE task_texts (
  id   INTEGER PRIMARY KEY REFERENCES tasks (id),
  text TEXT NOT NULL
) STRICT;

-- part is 'run' for a seat's processes and conversation, 'worktree' for what its worktree holds.
CREATE TABLE seats (
  name TEXT NOT NULL,
  part TEXT NOT NULL,
  doc  TEXT NOT NULL,
  PRIMARY KEY (name, part)
) STRICT;

CREATE TABLE messages (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  key        TEXT UNIQUE,
  seat       TEXT NOT NULL,
  sender     TEXT NOT NULL,
  kind       TEXT NOT NULL,
  task       INTEGER NOT NULL,
  candidate  TEXT NOT NULL,
  assignment INTEGER NOT NULL,
  state      TEXT NOT NULL,
  created    INTEGER NOT NULL,
  text       TEXT NOT NULL
) STRICT;
CREATE INDEX messages_unsent ON messages (seat, id) WHERE state IN ('queued', 'sending');
CREATE INDEX messages_task ON messages (task, assignment) WHERE task > 0;
CREATE INDEX messages_created ON messages (created);

-- source is who keeps the item there; key tells one item of a source from the next.
CREATE TABLE inbox (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  source  TEXT NOT NULL UNIQUE,
  key     TEXT NOT NULL,
  kind    TEXT NOT NULL,
  task    INTEGER NOT NULL,
  seat    TEXT NOT NULL,
  text    TEXT NOT NULL,
  created INTEGER NOT NULL
) STRICT;

CREATE TABLE log (
  seq  INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  kind TEXT NOT NULL,
  task INTEGER NOT NULL,
  seat TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX log_task ON log (task, seq) WHERE task > 0;
