-- In dollars, as far as the harness has estimated it.
ALTER TABLE usage ADD COLUMN cost REAL NOT NULL DEFAULT 0;

-- The same spending by local date. What was spent before dates were kept has the day ''.
CREATE TABLE daily_usage (
  day    TEXT NOT NULL,
  seat   TEXT NOT NULL,
  input  INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cost   REAL NOT NULL,
  PRIMARY KEY (day, seat)
) STRICT, WITHOUT ROWID;
INSERT INTO daily_usage SELECT '', seat, sum(input), sum(cached), sum(output), 0 FROM usage GROUP BY seat;
