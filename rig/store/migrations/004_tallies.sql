-- The sums behind `rig stats`, over the tasks that are not active. The store fills it.
CREATE TABLE tallies (
  owner           TEXT NOT NULL,
  owner_harness   TEXT NOT NULL,
  checker         TEXT NOT NULL,
  checker_harness TEXT NOT NULL,
  tasks           INTEGER NOT NULL,
  first_pass      INTEGER NOT NULL,
  defects         INTEGER NOT NULL,
  rounds          INTEGER NOT NULL,
  millis          INTEGER NOT NULL,
  owner_tokens    INTEGER NOT NULL,
  checker_tokens  INTEGER NOT NULL,
  PRIMARY KEY (owner, owner_harness, checker, checker_harness)
) STRICT, WITHOUT ROWID;

CREATE INDEX messages_handed ON messages (seat, id) WHERE state IN ('sending', 'delivered', 'typed');
