-- A landed task, which is in the sums, and a ready one, as format 4 stored them. Never edit this: add a file for each new format.
BEGIN TRANSACTION;
CREATE TABLE config (
  id  INTEGER PRIMARY KEY CHECK (id = 1),
  doc TEXT NOT NULL
) STRICT;
INSERT INTO "config" VALUES(1,'{"spec":{"name":"repo","seats":[{"name":"owner","group":"owner","role":"owner","harness":"script","command":"sh /world/own.sh","access":"write"},{"name":"checker","group":"checker","role":"checker","harness":"script","command":"sh /world/chk.sh","access":"write"}],"checks":["true"],"setup":null,"copy":null,"branch":"main","land":"ask","rounds":3,"check_jobs":1,"check_timeout":1800000000000,"commit_timeout":120000000000,"stall_timeout":1200000000000},"file":"/world/repo/rig.yaml","checkout":"/world/repo","git_dir":"/world/repo/.git","up":false,"tmux":""}');
CREATE TABLE daily_usage (
  day    TEXT NOT NULL,
  seat   TEXT NOT NULL,
  input  INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cost   REAL NOT NULL,
  PRIMARY KEY (day, seat)
) STRICT, WITHOUT ROWID;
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
INSERT INTO "log" VALUES(1,1798905427240,'up',0,'','Team of repo, from rig.yaml: owner (script), checker (script).');
INSERT INTO "log" VALUES(2,1798905427241,'up',0,'','Checks: true');
INSERT INTO "log" VALUES(3,1798905427242,'up',0,'','Approved work lands on main when you run `rig land`.');
INSERT INTO "log" VALUES(4,1798905427503,'queued',1,'','Add a file');
INSERT INTO "log" VALUES(5,1798905427509,'assigned',1,'owner','implement');
INSERT INTO "log" VALUES(6,1798905427673,'submitted',1,'owner','x');
INSERT INTO "log" VALUES(7,1798905427762,'committed',1,'','b877841f3c on 566a3a9e1e');
INSERT INTO "log" VALUES(8,1798905427810,'check_passed',1,'','true');
INSERT INTO "log" VALUES(9,1798905427813,'assigned',1,'checker','review');
INSERT INTO "log" VALUES(10,1798905428084,'approved',1,'checker','b877841f3c: ok');
INSERT INTO "log" VALUES(11,1798905428084,'ready',1,'','b877841f3c is approved');
INSERT INTO "log" VALUES(12,1798905428292,'landed',1,'','b877841f3c on main');
INSERT INTO "log" VALUES(13,1798905428339,'queued',2,'','Add another');
INSERT INTO "log" VALUES(14,1798905428341,'assigned',2,'owner','implement');
INSERT INTO "log" VALUES(15,1798905428550,'submitted',2,'owner','x');
INSERT INTO "log" VALUES(16,1798905428596,'committed',2,'','1683423969 on b877841f3c');
INSERT INTO "log" VALUES(17,1798905428634,'check_passed',2,'','true');
INSERT INTO "log" VALUES(18,1798905428639,'assigned',2,'checker','review');
INSERT INTO "log" VALUES(19,1798905428823,'approved',2,'checker','1683423969: ok');
INSERT INTO "log" VALUES(20,1798905428823,'ready',2,'','1683423969 is approved');
INSERT INTO "log" VALUES(21,1798905429011,'down',0,'','the rig was stopped');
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
INSERT INTO "messages" VALUES(1,NULL,'owner','(rig)','implement',1,'',1,'delivered',1798905427550,'Implement T1.
Worktree: /world/home/.local/state/rig/repo-94c8237b/worktrees/owner
It is on 566a3a9e1e of main.

## Task
Add a file

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(2,NULL,'checker','(rig)','review',1,'b877841f3cf7c756eacf6809e1324c12322de260',5,'delivered',1798905427911,'Review T1.
Candidate: b877841f3cf7c756eacf6809e1324c12322de260
Worktree: /world/home/.local/state/rig/repo-94c8237b/worktrees/checker
It is at the candidate, one commit on 566a3a9e1e.

## Task
Add a file

## What rig found
- `true` passed on this commit.

## The author''s commit message
```
x
```

## Diff
- f1 +1 -0
```
diff --git a/f1 b/f1
new file mode 100644
index 0000000..481df94
--- /dev/null
+++ b/f1
@@ -0,0 +1 @@
+575771126
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- You have read the code around the change and tried its edge cases and error paths; where in doubt, you ran it.
- You have compared new interfaces with those that the project already has.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(3,NULL,'owner','(rig)','implement',2,'',1,'delivered',1798905428448,'Implement T2.
Worktree: /world/home/.local/state/rig/repo-94c8237b/worktrees/owner
It is on b877841f3c of main.

## Task
Add another

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(4,NULL,'checker','(rig)','review',2,'168342396931bbcd5de21d26ac12e01bc5c57b4f',5,'delivered',1798905428715,'Review T2.
Candidate: 168342396931bbcd5de21d26ac12e01bc5c57b4f
Worktree: /world/home/.local/state/rig/repo-94c8237b/worktrees/checker
It is at the candidate, one commit on b877841f3c.

## Task
Add another

## What rig found
- `true` passed on this commit.

## The author''s commit message
```
x
```

## Diff
- f1 +1 -1
```
diff --git a/f1 b/f1
index 481df94..ffc589a 100644
--- a/f1
+++ b/f1
@@ -1 +1 @@
-575771126
+462416878
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- You have read the code around the change and tried its edge cases and error paths; where in doubt, you ran it.
- You have compared new interfaces with those that the project already has.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
CREATE TABLE seats (
  name TEXT NOT NULL,
  part TEXT NOT NULL,
  doc  TEXT NOT NULL,
  PRIMARY KEY (name, part)
) STRICT;
INSERT INTO "seats" VALUES('owner','worktree','{"key":"db173dda-25ad-4a53-9d55-a63f4502aca1/1/b877841f3cf7c756eacf6809e1324c12322de260","task":"T2","kept":"c01850838ffd489284823011e30e8f9b6bcb7a33","resetting":false}');
INSERT INTO "seats" VALUES('checker','worktree','{"key":"db173dda-25ad-4a53-9d55-a63f4502aca1/168342396931bbcd5de21d26ac12e01bc5c57b4f","task":"T2","kept":"168342396931bbcd5de21d26ac12e01bc5c57b4f","resetting":false}');
INSERT INTO "seats" VALUES('checker','run','{"mark":"86955a15/seat/checker/NJDWWTNA","pane":{"session":"","id":"","pid":0,"tty":"","socket":""},"roots":null,"memo":{},"print":"fce6ea73","harness":"script","role":"checker","topic":"db173dda-25ad-4a53-9d55-a63f4502aca1/0","base":"566a3a9e1e02cbb23afcac62a9e873ed6e12d59b","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('owner','run','{"mark":"86955a15/seat/owner/FZ6BR4QL","pane":{"session":"","id":"","pid":0,"tty":"","socket":""},"roots":null,"memo":{},"print":"b5fc6827","harness":"script","role":"owner","topic":"db173dda-25ad-4a53-9d55-a63f4502aca1","base":"566a3a9e1e02cbb23afcac62a9e873ed6e12d59b","used":true,"ending":"","failure":""}');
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
INSERT INTO "tallies" VALUES('owner','script','checker','script',1,1,0,0,581,0,0);
CREATE TABLE task_texts (
  id   INTEGER PRIMARY KEY REFERENCES tasks (id),
  text TEXT NOT NULL
) STRICT;
INSERT INTO "task_texts" VALUES(1,'Add a file');
INSERT INTO "task_texts" VALUES(2,'Add another');
CREATE TABLE tasks (
  id       INTEGER PRIMARY KEY,
  uuid     TEXT NOT NULL UNIQUE,
  active   INTEGER NOT NULL,
  added_by TEXT NOT NULL,
  summary  TEXT NOT NULL,
  doc      TEXT NOT NULL
) STRICT;
INSERT INTO "tasks" VALUES(1,'609a98d6-a660-4172-aa52-e193b8b5b3c6',0,'','{"id":"T1","title":"Add a file","state":"landed","stage":"land","rank":1,"template":"code","step":"","priority":0,"parent":"","children":[],"held":false,"skipped":["plan"],"level":2,"seat":"","last_seat":"checker","round":0,"candidate":"b877841f3cf7c756eacf6809e1324c12322de260","after":[],"created":"2027-01-02T15:57:07.503260021Z","updated":"2027-01-02T15:57:08.292114258Z"}','{"id":"T1","uuid":"609a98d6-a660-4172-aa52-e193b8b5b3c6","title":"Add a file","level":2,"template":"code","created":"2027-01-02T15:57:07.503260021Z","updated":"2027-01-02T15:57:08.292114258Z","state":"landed","rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"branch":"main","base":"566a3a9e1e02cbb23afcac62a9e873ed6e12d59b","work":"b877841f3cf7c756eacf6809e1324c12322de260","handed":1,"message":"x","candidate":"b877841f3cf7c756eacf6809e1324c12322de260","landed":"b877841f3cf7c756eacf6809e1324c12322de260","tree":"a5dd27e302ddefbe6283d3c1d99c2cdc9c44a05f","survey":{"files":1,"added":1,"removed":0},"versions":[{"candidate":"b877841f3cf7c756eacf6809e1324c12322de260","base":"566a3a9e1e02cbb23afcac62a9e873ed6e12d59b","round":0,"tree":"a5dd27e302ddefbe6283d3c1d99c2cdc9c44a05f"}],"last_owner":"owner","last_seat":"checker","authors":["owner"],"vendor":"script","writers":["script"],"epoch":1,"round":0,"checks":[{"command":"true","candidate":"b877841f3cf7c756eacf6809e1324c12322de260","passed":true,"log":"","millis":7,"round":0}],"reviews":[{"seat":"checker","candidate":"b877841f3cf7c756eacf6809e1324c12322de260","decision":"approve","summary":"ok","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T15:57:08.084283453Z","role":"checker","harness":"script","version":1}],"approval":{"seat":"checker","reviewed":"b877841f3cf7c756eacf6809e1324c12322de260","covers":"b877841f3cf7c756eacf6809e1324c12322de260"},"serial":7}');
INSERT INTO "tasks" VALUES(2,'db173dda-25ad-4a53-9d55-a63f4502aca1',1,'','{"id":"T2","title":"Add another","state":"ready","stage":"land","rank":2,"template":"code","step":"","priority":0,"parent":"","children":[],"held":false,"skipped":["plan"],"level":2,"seat":"","last_seat":"checker","round":0,"candidate":"168342396931bbcd5de21d26ac12e01bc5c57b4f","after":[],"created":"2027-01-02T15:57:08.339346115Z","updated":"2027-01-02T15:57:08.823597651Z"}','{"id":"T2","uuid":"db173dda-25ad-4a53-9d55-a63f4502aca1","title":"Add another","level":2,"template":"code","created":"2027-01-02T15:57:08.339346115Z","updated":"2027-01-02T15:57:08.823597651Z","state":"ready","rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"branch":"main","base":"b877841f3cf7c756eacf6809e1324c12322de260","work":"168342396931bbcd5de21d26ac12e01bc5c57b4f","handed":1,"message":"x","candidate":"168342396931bbcd5de21d26ac12e01bc5c57b4f","tree":"8ee5374796a88645c565cc3b2ceaf28744ab3181","survey":{"files":1,"added":1,"removed":1},"versions":[{"candidate":"168342396931bbcd5de21d26ac12e01bc5c57b4f","base":"b877841f3cf7c756eacf6809e1324c12322de260","round":0,"tree":"8ee5374796a88645c565cc3b2ceaf28744ab3181"}],"last_owner":"owner","last_seat":"checker","authors":["owner"],"vendor":"script","writers":["script"],"epoch":1,"round":0,"checks":[{"command":"true","candidate":"168342396931bbcd5de21d26ac12e01bc5c57b4f","passed":true,"log":"","millis":1,"round":0}],"reviews":[{"seat":"checker","candidate":"168342396931bbcd5de21d26ac12e01bc5c57b4f","decision":"approve","summary":"ok","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T15:57:08.823597651Z","role":"checker","harness":"script","version":1}],"approval":{"seat":"checker","reviewed":"168342396931bbcd5de21d26ac12e01bc5c57b4f","covers":"168342396931bbcd5de21d26ac12e01bc5c57b4f"},"serial":6}');
CREATE TABLE usage (
  task   INTEGER NOT NULL,
  seat   TEXT NOT NULL,
  input  INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  output INTEGER NOT NULL, cost REAL NOT NULL DEFAULT 0,
  PRIMARY KEY (task, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX tasks_active ON tasks (id) WHERE active = 1;
CREATE INDEX messages_unsent ON messages (seat, id) WHERE state IN ('queued', 'sending');
CREATE INDEX messages_task ON messages (task, assignment) WHERE task > 0;
CREATE INDEX messages_created ON messages (created);
CREATE INDEX log_task ON log (task, seq) WHERE task > 0;
CREATE INDEX messages_handed ON messages (seat, id) WHERE state IN ('sending', 'delivered', 'typed');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',4);
COMMIT;
PRAGMA user_version = 4;
