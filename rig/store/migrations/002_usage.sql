-- The tokens that a seat has spent on a task. Task 0 holds those that belong to none.
CREATE TABLE usage (
  task   INTEGER NOT NULL,
  seat   TEXT NOT NULL,
  input  INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  output INTEGER NOT NULL,
  PRIMARY KEY (task, seat)
) STRICT, WITHOUT ROWID;
