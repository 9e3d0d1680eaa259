-- A rig in mid-work, as format 1 stored it. Never edit this: add a file for each new format.
BEGIN TRANSACTION;
CREATE TABLE config (
  id  INTEGER PRIMARY KEY CHECK (id = 1),
  doc TEXT NOT NULL
) STRICT;
INSERT INTO "config" VALUES(1,'{"spec":{"name":"repo","seats":[{"name":"owner","group":"owner","role":"owner","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"write"},{"name":"checker","group":"checker","role":"checker","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"write"}],"checks":["true"],"setup":null,"copy":null,"branch":"main","land":"ask","rounds":3,"check_jobs":1,"check_timeout":1800000000000,"commit_timeout":120000000000},"file":"/world/repo/rig.yaml","checkout":"/world/repo","git_dir":"/world/repo/.git","up":true,"tmux":""}');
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
INSERT INTO "inbox" VALUES(1,'task/T3','4','question',3,'owner','Which zone?',1798884945046);
CREATE TABLE log (
  seq  INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  kind TEXT NOT NULL,
  task INTEGER NOT NULL,
  seat TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
INSERT INTO "log" VALUES(1,1798884940903,'up',0,'','Team of repo, from rig.yaml: owner (script), checker (script).');
INSERT INTO "log" VALUES(2,1798884940904,'up',0,'','Checks: true');
INSERT INTO "log" VALUES(3,1798884940904,'up',0,'','Approved work lands on main when you run `rig land`.');
INSERT INTO "log" VALUES(4,1798884941334,'queued',1,'','Change something');
INSERT INTO "log" VALUES(5,1798884941341,'assigned',1,'owner','implement');
INSERT INTO "log" VALUES(6,1798884941929,'submitted',1,'owner','Change it');
INSERT INTO "log" VALUES(7,1798884942164,'committed',1,'','6ed3e36c79 on 65b5cf61c1');
INSERT INTO "log" VALUES(8,1798884942377,'check_passed',1,'','true');
INSERT INTO "log" VALUES(9,1798884942382,'assigned',1,'checker','review');
INSERT INTO "log" VALUES(10,1798884942819,'rejected',1,'checker','6ed3e36c79: It is wrong.');
INSERT INTO "log" VALUES(11,1798884942819,'assigned',1,'owner','fix');
INSERT INTO "log" VALUES(12,1798884943059,'submitted',1,'owner','Change it');
INSERT INTO "log" VALUES(13,1798884943222,'committed',1,'','908b36d65f on 65b5cf61c1');
INSERT INTO "log" VALUES(14,1798884943309,'check_passed',1,'','true');
INSERT INTO "log" VALUES(15,1798884943311,'assigned',1,'checker','review');
INSERT INTO "log" VALUES(16,1798884943604,'approved',1,'checker','908b36d65f: It works.');
INSERT INTO "log" VALUES(17,1798884943604,'ready',1,'','908b36d65f is approved');
INSERT INTO "log" VALUES(18,1798884943785,'landed',1,'','908b36d65f on main');
INSERT INTO "log" VALUES(19,1798884943834,'queued',2,'','Change something');
INSERT INTO "log" VALUES(20,1798884943923,'assigned',2,'owner','implement');
INSERT INTO "log" VALUES(21,1798884944310,'submitted',2,'owner','Change it');
INSERT INTO "log" VALUES(22,1798884944427,'committed',2,'','ab5138de76 on 908b36d65f');
INSERT INTO "log" VALUES(23,1798884944536,'check_passed',2,'','true');
INSERT INTO "log" VALUES(24,1798884944537,'assigned',2,'checker','review');
INSERT INTO "log" VALUES(25,1798884944814,'approved',2,'checker','ab5138de76: It works.');
INSERT INTO "log" VALUES(26,1798884944814,'ready',2,'','ab5138de76 is approved');
INSERT INTO "log" VALUES(27,1798884944875,'queued',3,'','Change something');
INSERT INTO "log" VALUES(28,1798884944898,'assigned',3,'owner','implement');
INSERT INTO "log" VALUES(29,1798884945045,'needs_you',3,'owner','Which zone?');
INSERT INTO "log" VALUES(30,1798884945079,'queued',4,'','Never mind');
INSERT INTO "log" VALUES(31,1798884945112,'cancelled',4,'','by the user; `rig retry T4` brings it back');
INSERT INTO "log" VALUES(32,1798884945126,'queued',5,'','Change something');
INSERT INTO "log" VALUES(33,1798884945140,'assigned',5,'owner','implement');
INSERT INTO "log" VALUES(34,1798884945215,'queued',6,'','Later');
INSERT INTO "log" VALUES(35,1798884945225,'message',0,'owner','from user: Hello');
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
INSERT INTO "messages" VALUES(1,NULL,'owner','(rig)','implement',1,'',1,'delivered',1798884941573,'Implement T1.
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/owner
It is on 65b5cf61c1 of main.

## Task
Change something

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(2,NULL,'checker','(rig)','review',1,'6ed3e36c79bb835ae262b1152a4ad93028f27e8e',5,'delivered',1798884942633,'Review T1.
Candidate: 6ed3e36c79bb835ae262b1152a4ad93028f27e8e
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/checker
It is at the candidate, one commit on 65b5cf61c1.

## Task
Change something

## Checks
- `true` passed on this commit.

## The author''s commit message
```
Change it
```

## Diff
- a.txt +1 -0
```
diff --git a/a.txt b/a.txt
index 4cb29ea..c16280b 100644
--- a/a.txt
+++ b/a.txt
@@ -1,3 +1,4 @@
 one
 two
 three
+more
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- You have read the code around the change and tried its edge cases and error paths; where in doubt, you ran it.
- You have compared new interfaces with those that the project already has.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(3,NULL,'owner','(rig)','fix',1,'6ed3e36c79bb835ae262b1152a4ad93028f27e8e',7,'delivered',1798884942911,'Fix T1.
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/owner
It is on 65b5cf61c1 of main, with the work so far as uncommitted changes.

## Task
Change something

## Why it is back
checker rejected 6ed3e36c79: It is wrong.
- defect at a.txt:1: This line is wrong.
  Evidence: I read it.
Fix each defect; opinions are yours to weigh. If a defect is mistaken, show why in the commit message.

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(4,NULL,'checker','(rig)','review',1,'908b36d65f24eaacb0cfc0789f583e46e00943db',11,'delivered',1798884943499,'Review T1.
Candidate: 908b36d65f24eaacb0cfc0789f583e46e00943db
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/checker
It is at the candidate, one commit on 65b5cf61c1.

## Task
Change something

## Checks
- `true` passed on this commit.

## The last review (reject on 6ed3e36c79)
- defect at a.txt:1: This line is wrong.
  Evidence: I read it.
See that each defect is really gone, then look at what else has changed.

## The author''s commit message
```
Change it
```

## Diff
- a.txt +2 -0
```
diff --git a/a.txt b/a.txt
index 4cb29ea..8f25eea 100644
--- a/a.txt
+++ b/a.txt
@@ -1,3 +1,5 @@
 one
 two
 three
+more
+more
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- You have read the code around the change and tried its edge cases and error paths; where in doubt, you ran it.
- You have compared new interfaces with those that the project already has.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(5,NULL,'owner','(rig)','implement',2,'',1,'delivered',1798884944079,'Implement T2.
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/owner
It is on 908b36d65f of main.

## Task
Change something

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(6,NULL,'checker','(rig)','review',2,'ab5138de763439dca93700f68cda582a6039be7b',5,'delivered',1798884944734,'Review T2.
Candidate: ab5138de763439dca93700f68cda582a6039be7b
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/checker
It is at the candidate, one commit on 908b36d65f.

## Task
Change something

## Checks
- `true` passed on this commit.

## The author''s commit message
```
Change it
```

## Diff
- a.txt +1 -0
```
diff --git a/a.txt b/a.txt
index 8f25eea..8e1532d 100644
--- a/a.txt
+++ b/a.txt
@@ -3,3 +3,4 @@ two
 three
 more
 more
+more
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- You have read the code around the change and tried its edge cases and error paths; where in doubt, you ran it.
- You have compared new interfaces with those that the project already has.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(7,NULL,'owner','(rig)','implement',3,'',1,'delivered',1798884945008,'Implement T3.
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/owner
It is on 908b36d65f of main.

## Task
Change something

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(8,NULL,'owner','(rig)','implement',5,'',1,'delivered',1798884945181,'Implement T5.
Worktree: /world/home/.local/state/rig/repo-ca4702c0/worktrees/owner
It is on 908b36d65f of main.

## Task
Change something

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(9,'218ad1cf-fe14-461b-9d45-58fe139eac52','owner','(user)','message',0,'',0,'queued',1798884945225,'Hello');
CREATE TABLE seats (
  name TEXT NOT NULL,
  part TEXT NOT NULL,
  doc  TEXT NOT NULL,
  PRIMARY KEY (name, part)
) STRICT;
INSERT INTO "seats" VALUES('checker','worktree','{"key":"fb074b6c-b249-4d9a-9f19-86ff4f7243b5/ab5138de763439dca93700f68cda582a6039be7b","kept":"ab5138de763439dca93700f68cda582a6039be7b","resetting":false}');
INSERT INTO "seats" VALUES('checker','run','{"mark":"fa5481a0/seat/checker/RTYN4XPI","pane":{"session":"rig-repo-fa54-checker","id":"%0","pid":27866,"tty":"/dev/pts/10","socket":"/world/run/tmux-0/default"},"roots":[{"pid":27866,"start":364144}],"memo":{"busy":true},"print":"edb03363","harness":"script","role":"checker","topic":"fb074b6c-b249-4d9a-9f19-86ff4f7243b5","base":"65b5cf61c1cf4265197b67dc7e74cfa293908fb1","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('owner','worktree','{"key":"b6c66b01-fba1-4d0a-93ed-00c2b1a35fc8/1/908b36d65f24eaacb0cfc0789f583e46e00943db","kept":"908b36d65f24eaacb0cfc0789f583e46e00943db","resetting":false}');
INSERT INTO "seats" VALUES('owner','run','{"mark":"fa5481a0/seat/owner/4XY62G5P","pane":{"session":"rig-repo-fa54-owner","id":"%1","pid":27881,"tty":"/dev/pts/12","socket":"/world/run/tmux-0/default"},"roots":[{"pid":27881,"start":364146}],"memo":{"busy":true},"print":"fa995c39","harness":"script","role":"owner","topic":"b6c66b01-fba1-4d0a-93ed-00c2b1a35fc8","base":"65b5cf61c1cf4265197b67dc7e74cfa293908fb1","used":true,"ending":"","failure":""}');
CREATE TABLE task_texts (
  id   INTEGER PRIMARY KEY REFERENCES tasks (id),
  text TEXT NOT NULL
) STRICT;
INSERT INTO "task_texts" VALUES(1,'Change something');
INSERT INTO "task_texts" VALUES(2,'Change something');
INSERT INTO "task_texts" VALUES(3,'Change something');
INSERT INTO "task_texts" VALUES(4,'Never mind');
INSERT INTO "task_texts" VALUES(5,'Change something');
INSERT INTO "task_texts" VALUES(6,'Later');
CREATE TABLE tasks (
  id       INTEGER PRIMARY KEY,
  uuid     TEXT NOT NULL UNIQUE,
  active   INTEGER NOT NULL,
  added_by TEXT NOT NULL,
  summary  TEXT NOT NULL,
  doc      TEXT NOT NULL
) STRICT;
INSERT INTO "tasks" VALUES(1,'3f3e534d-9230-45fe-8ea9-5e6b1f6306b3',0,'','{"id":"T1","title":"Change something","state":"landed","stage":"land","rank":1,"level":2,"seat":"","last_seat":"checker","round":1,"candidate":"908b36d65f24eaacb0cfc0789f583e46e00943db","after":[],"created":"2027-01-02T10:15:41.334952175Z","updated":"2027-01-02T10:15:43.785108975Z"}','{"id":"T1","uuid":"3f3e534d-9230-45fe-8ea9-5e6b1f6306b3","title":"Change something","level":2,"template":"code","created":"2027-01-02T10:15:41.334952175Z","updated":"2027-01-02T10:15:43.785108975Z","state":"landed","branch":"main","base":"65b5cf61c1cf4265197b67dc7e74cfa293908fb1","work":"908b36d65f24eaacb0cfc0789f583e46e00943db","message":"Change it","candidate":"908b36d65f24eaacb0cfc0789f583e46e00943db","landed":"908b36d65f24eaacb0cfc0789f583e46e00943db","versions":[{"candidate":"6ed3e36c79bb835ae262b1152a4ad93028f27e8e","base":"65b5cf61c1cf4265197b67dc7e74cfa293908fb1","round":0},{"candidate":"908b36d65f24eaacb0cfc0789f583e46e00943db","base":"65b5cf61c1cf4265197b67dc7e74cfa293908fb1","round":1}],"last_owner":"owner","last_seat":"checker","authors":["owner"],"epoch":1,"round":1,"spent":1,"back":{"cause":"review"},"checks":[{"command":"true","candidate":"6ed3e36c79bb835ae262b1152a4ad93028f27e8e","passed":true,"log":"","millis":3,"round":0},{"command":"true","candidate":"908b36d65f24eaacb0cfc0789f583e46e00943db","passed":true,"log":"","millis":1,"round":1}],"reviews":[{"seat":"checker","candidate":"6ed3e36c79bb835ae262b1152a4ad93028f27e8e","decision":"reject","summary":"It is wrong.","how_to_verify":"","findings":[{"kind":"defect","file":"a.txt","line":1,"text":"This line is wrong.","evidence":"I read it."}],"round":0,"time":"2027-01-02T10:15:42.819052464Z"},{"seat":"checker","candidate":"908b36d65f24eaacb0cfc0789f583e46e00943db","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":1,"time":"2027-01-02T10:15:43.604364289Z"}],"approval":{"seat":"checker","reviewed":"908b36d65f24eaacb0cfc0789f583e46e00943db","covers":"908b36d65f24eaacb0cfc0789f583e46e00943db"},"serial":13}');
INSERT INTO "tasks" VALUES(2,'fb074b6c-b249-4d9a-9f19-86ff4f7243b5',1,'','{"id":"T2","title":"Change something","state":"ready","stage":"land","rank":2,"level":2,"seat":"","last_seat":"checker","round":0,"candidate":"ab5138de763439dca93700f68cda582a6039be7b","after":[],"created":"2027-01-02T10:15:43.834886578Z","updated":"2027-01-02T10:15:44.814656718Z"}','{"id":"T2","uuid":"fb074b6c-b249-4d9a-9f19-86ff4f7243b5","title":"Change something","level":2,"template":"code","created":"2027-01-02T10:15:43.834886578Z","updated":"2027-01-02T10:15:44.814656718Z","state":"ready","branch":"main","base":"908b36d65f24eaacb0cfc0789f583e46e00943db","work":"ab5138de763439dca93700f68cda582a6039be7b","message":"Change it","candidate":"ab5138de763439dca93700f68cda582a6039be7b","versions":[{"candidate":"ab5138de763439dca93700f68cda582a6039be7b","base":"908b36d65f24eaacb0cfc0789f583e46e00943db","round":0}],"last_owner":"owner","last_seat":"checker","authors":["owner"],"epoch":1,"round":0,"checks":[{"command":"true","candidate":"ab5138de763439dca93700f68cda582a6039be7b","passed":true,"log":"","millis":3,"round":0}],"reviews":[{"seat":"checker","candidate":"ab5138de763439dca93700f68cda582a6039be7b","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T10:15:44.814656718Z"}],"approval":{"seat":"checker","reviewed":"ab5138de763439dca93700f68cda582a6039be7b","covers":"ab5138de763439dca93700f68cda582a6039be7b"},"serial":6}');
INSERT INTO "tasks" VALUES(3,'e224898d-bce9-4510-8293-a6d30083955c',1,'','{"id":"T3","title":"Change something","state":"needs_you","stage":"write","rank":3,"level":2,"seat":"","last_seat":"owner","round":0,"candidate":"","after":[],"created":"2027-01-02T10:15:44.875109673Z","updated":"2027-01-02T10:15:45.094952001Z"}','{"id":"T3","uuid":"e224898d-bce9-4510-8293-a6d30083955c","title":"Change something","level":2,"template":"code","created":"2027-01-02T10:15:44.875109673Z","updated":"2027-01-02T10:15:45.094952001Z","state":"needs_you","hold":{"id":4,"need":"question","seat":"owner","text":"Which zone?","question":"Which zone?","to_owner":true},"branch":"main","base":"908b36d65f24eaacb0cfc0789f583e46e00943db","work":"0414da516bdab50aeceab753286834a11471d982","last_owner":"owner","last_seat":"owner","authors":["owner"],"epoch":1,"round":0,"serial":4}');
INSERT INTO "tasks" VALUES(4,'26e190c5-f7ee-4641-aac4-83937bb60f82',0,'','{"id":"T4","title":"Never mind","state":"cancelled","stage":"write","rank":4,"level":2,"seat":"","last_seat":"","round":0,"candidate":"","after":[],"created":"2027-01-02T10:15:45.079635101Z","updated":"2027-01-02T10:15:45.112846976Z"}','{"id":"T4","uuid":"26e190c5-f7ee-4641-aac4-83937bb60f82","title":"Never mind","level":2,"template":"code","created":"2027-01-02T10:15:45.079635101Z","updated":"2027-01-02T10:15:45.112846976Z","state":"cancelled","hold":{"id":0,"need":"","text":"Cancelled by the user.","to_owner":true},"branch":"main","round":0,"serial":1}');
INSERT INTO "tasks" VALUES(5,'b6c66b01-fba1-4d0a-93ed-00c2b1a35fc8',1,'','{"id":"T5","title":"Change something","state":"implementing","stage":"write","rank":5,"level":2,"seat":"owner","last_seat":"owner","round":0,"candidate":"","after":[],"created":"2027-01-02T10:15:45.126538173Z","updated":"2027-01-02T10:15:45.180890028Z"}','{"id":"T5","uuid":"b6c66b01-fba1-4d0a-93ed-00c2b1a35fc8","title":"Change something","level":2,"template":"code","created":"2027-01-02T10:15:45.126538173Z","updated":"2027-01-02T10:15:45.180890028Z","state":"implementing","branch":"main","base":"908b36d65f24eaacb0cfc0789f583e46e00943db","owner":"owner","last_owner":"owner","last_seat":"owner","authors":["owner"],"epoch":1,"round":0,"open":[{"id":1,"kind":"implement","round":0,"seat":"owner","brief":2}],"serial":2}');
INSERT INTO "tasks" VALUES(6,'a7fab7ce-d3ae-45d2-a1db-43979319fc6b',1,'','{"id":"T6","title":"Later","state":"queued","stage":"write","rank":6,"level":2,"seat":"","last_seat":"","round":0,"candidate":"","after":["T5"],"created":"2027-01-02T10:15:45.215505561Z","updated":"2027-01-02T10:15:45.215505561Z"}','{"id":"T6","uuid":"a7fab7ce-d3ae-45d2-a1db-43979319fc6b","title":"Later","level":2,"template":"code","after":["T5"],"created":"2027-01-02T10:15:45.215505561Z","updated":"2027-01-02T10:15:45.215505561Z","state":"queued","branch":"main","round":0,"open":[{"id":1,"kind":"implement","round":0}],"serial":1}');
CREATE INDEX tasks_active ON tasks (id) WHERE active = 1;
CREATE INDEX messages_unsent ON messages (seat, id) WHERE state IN ('queued', 'sending');
CREATE INDEX messages_task ON messages (task, assignment) WHERE task > 0;
CREATE INDEX messages_created ON messages (created);
CREATE INDEX log_task ON log (task, seq) WHERE task > 0;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',9);
INSERT INTO "sqlite_sequence" VALUES('inbox',1);
COMMIT;
PRAGMA user_version = 1;
