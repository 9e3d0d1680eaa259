-- STEPs, handoffs, a budget and a fallback, as format 3 stored them. Never edit this: add a file for each new format.
BEGIN TRANSACTION;
CREATE TABLE config (
  id  INTEGER PRIMARY KEY CHECK (id = 1),
  doc TEXT NOT NULL
) STRICT;
INSERT INTO "config" VALUES(1,'{"spec":{"name":"repo","seats":[{"name":"owner","group":"owner","role":"owner","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"write"},{"name":"checker","group":"checker","role":"checker","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"write"},{"name":"planner","group":"planner","role":"planner","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"read","preset":"planner"},{"name":"scout","group":"scout","role":"none","harness":"claude","access":"write","fallback":{"harness":"codex","effort":"high"}}],"checks":null,"setup":null,"copy":null,"branch":"main","land":"ask","rounds":3,"check_jobs":1,"check_timeout":1800000000000,"commit_timeout":120000000000,"stall_timeout":1200000000000,"budget":{"task":{"tokens":2000000,"cost":0},"day":{"tokens":200000000,"cost":50}}},"file":"/world/repo/rig.yaml","checkout":"/world/repo","git_dir":"/world/repo/.git","up":true,"tmux":""}');
CREATE TABLE daily_usage (
  day    TEXT NOT NULL,
  seat   TEXT NOT NULL,
  input  INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cost   REAL NOT NULL,
  PRIMARY KEY (day, seat)
) STRICT, WITHOUT ROWID;
INSERT INTO "daily_usage" VALUES('2027-01-02','owner',1700,800,400,0.75);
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
INSERT INTO "inbox" VALUES(1,'task/T2','2','step',2,'','STEP-002 is held: STEP-003 is planned, not completed. It follows by itself once that is queued: `rig send --step STEP-003`.
Once that is settled on main, go on with `rig retry T2`.',1798898481426);
INSERT INTO "inbox" VALUES(2,'task/T3','4','handoff',3,'','T3 is paused for a handoff to another computer. `rig retry T3` goes on with it here; once it has landed there, `rig cancel T3`.',1798898481701);
CREATE TABLE log (
  seq  INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  kind TEXT NOT NULL,
  task INTEGER NOT NULL,
  seat TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
INSERT INTO "log" VALUES(1,1798898478941,'up',0,'','Team of repo, from rig.yaml: owner (script), checker (script), planner (script).');
INSERT INTO "log" VALUES(2,1798898478946,'up',0,'','Work will be reviewed but unchecked: list your tests under `checks:` in rig.yaml.');
INSERT INTO "log" VALUES(3,1798898478949,'up',0,'','Approved work lands on main when you run `rig land`.');
INSERT INTO "log" VALUES(4,1798898479856,'queued',1,'','STEP-001: Шаг 1');
INSERT INTO "log" VALUES(5,1798898479878,'assigned',1,'planner','plan');
INSERT INTO "log" VALUES(6,1798898480028,'planned',1,'planner','0c2ec0da5b: Write b.');
INSERT INTO "log" VALUES(7,1798898480034,'assigned',1,'checker','plan_review');
INSERT INTO "log" VALUES(8,1798898480200,'approved',1,'checker','0c2ec0da5b: It works.');
INSERT INTO "log" VALUES(9,1798898480200,'plan_locked',1,'','0c2ec0da5b, as agreed');
INSERT INTO "log" VALUES(10,1798898480211,'assigned',1,'owner','implement');
INSERT INTO "log" VALUES(11,1798898480398,'context',1,'owner','a.txt: It has the wording');
INSERT INTO "log" VALUES(12,1798898480493,'submitted',1,'owner','Change it');
INSERT INTO "log" VALUES(13,1798898480573,'committed',1,'','cf10f2d894 on e9db18ec66');
INSERT INTO "log" VALUES(14,1798898480609,'check_passed',1,'','test -f b.txt');
INSERT INTO "log" VALUES(15,1798898480613,'assigned',1,'planner','review');
INSERT INTO "log" VALUES(16,1798898480807,'approved',1,'planner','cf10f2d894: It works.');
INSERT INTO "log" VALUES(17,1798898480860,'assigned',1,'checker','review');
INSERT INTO "log" VALUES(18,1798898481102,'approved',1,'checker','cf10f2d894: It works.');
INSERT INTO "log" VALUES(19,1798898481102,'ready',1,'','cf10f2d894 is approved');
INSERT INTO "log" VALUES(20,1798898481336,'landed',1,'','cf10f2d894 on main');
INSERT INTO "log" VALUES(21,1798898481397,'queued',2,'','STEP-002: Шаг 2');
INSERT INTO "log" VALUES(22,1798898481425,'needs_you',2,'','STEP-002 is held: STEP-003 is planned, not completed. It follows by itself once that is queued: `rig send --step STEP-003`.
Once that is settled on main, go on with `rig retry T2`.');
INSERT INTO "log" VALUES(23,1798898481458,'queued',3,'','Finish this on the laptop');
INSERT INTO "log" VALUES(24,1798898481493,'assigned',3,'owner','implement');
INSERT INTO "log" VALUES(25,1798898481700,'needs_you',3,'','T3 is paused for a handoff to another computer. `rig retry T3` goes on with it here; once it has landed there, `rig cancel T3`.');
INSERT INTO "log" VALUES(26,1798898481917,'handed_off',3,'','as 0aee17c45f on rig/T3');
INSERT INTO "log" VALUES(27,1798898482309,'queued',4,'','Write two parts');
INSERT INTO "log" VALUES(28,1798898482326,'assigned',4,'planner','plan');
INSERT INTO "log" VALUES(29,1798898482478,'allowed',0,'','npm install');
INSERT INTO "log" VALUES(30,1798898482526,'up',0,'','Team of repo, from rig.yaml: owner (script), checker (script), planner (script), scout (claude).');
INSERT INTO "log" VALUES(31,1798898482526,'up',0,'','Work will be reviewed but unchecked: list your tests under `checks:` in rig.yaml.');
INSERT INTO "log" VALUES(32,1798898482529,'up',0,'','Approved work lands on main when you run `rig land`.');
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
INSERT INTO "messages" VALUES(1,NULL,'planner','(rig)','plan',1,'',2,'delivered',1798898479965,'Plan T1.
Worktree: /world/home/.local/state/rig/repo-4e91980b/worktrees/planner
It holds the code that the owner will start from.

## Task
STEP-001: Шаг 1

## The contract
From the project''s documents, as of e9db18ec66. For another document, call `context` with your reason. Leave planning/tasks/STEP-001.md and the review reports to rig, which writes them on landing.

# planning/tasks/STEP-001.md (STEP-001 — Шаг 1)

## Goal

the-goal-1

## Context

the-context-1

## Scope

the-scope-1

## Mutation policy

the-mutation-1

## Out of scope

the-out-1

## Acceptance criteria

the-acceptance-1

## Verification

- command: `test -f b.txt`
- manual: It looks right.


## Done means
- The plan has these parts, as short as the task allows: Objective; Files, each with what changes; Decisions, each with its reason; Constraints; Acceptance criteria that can be tested.
- You have called `plan` with its whole `text`, and in `files` each path that is sure to change: rig sends back a commit that lacks one. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(2,NULL,'checker','(rig)','plan_review',1,'0c2ec0da5bacda07c3ed6426be8fcc6584ac6280974cfb91cb443fccb3b6e676',4,'delivered',1798898480111,'Attack the plan for T1, before any code is written.
Candidate: 0c2ec0da5bacda07c3ed6426be8fcc6584ac6280974cfb91cb443fccb3b6e676
Worktree: /world/home/.local/state/rig/repo-4e91980b/worktrees/checker
It holds the code that the owner will start from.

## Task
STEP-001: Шаг 1

## The contract
From the project''s documents, as of e9db18ec66. For another document, call `context` with your reason. Leave planning/tasks/STEP-001.md and the review reports to rig, which writes them on landing.

# planning/tasks/STEP-001.md (STEP-001 — Шаг 1)

## Goal

the-goal-1

## Context

the-context-1

## Scope

the-scope-1

## Mutation policy

the-mutation-1

## Out of scope

the-out-1

## Acceptance criteria

the-acceptance-1

## Verification

- command: `test -f b.txt`
- manual: It looks right.


## The plan
Write b.
This replaces the Implementation plan in STEP-001.

## Done means
- You have checked what the plan assumes against the code. A defect is a false assumption, a wrong use of an interface, a missed requirement or file, or a criterion that cannot be tested. Another way to do it is an opinion.
- You have called `verdict` for the candidate above, which is the plan''s hash: `reject` with each defect and its evidence, or `approve`. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(3,NULL,'owner','(rig)','implement',1,'',6,'delivered',1798898480303,'Implement T1.
Worktree: /world/home/.local/state/rig/repo-4e91980b/worktrees/owner
It is on e9db18ec66 of main.

## Task
STEP-001: Шаг 1

## The contract
From the project''s documents, as of e9db18ec66. For another document, call `context` with your reason. Leave planning/tasks/STEP-001.md and the review reports to rig, which writes them on landing.

# planning/tasks/STEP-001.md (STEP-001 — Шаг 1)

## Scope

the-scope-1

## Mutation policy

the-mutation-1

## Out of scope

the-out-1

## Acceptance criteria

the-acceptance-1

## Verification

- command: `test -f b.txt`
- manual: It looks right.

## Implementation plan

the-implementation-1


## The plan (locked as 0c2ec0da5b)
Write b.
This replaces the Implementation plan in STEP-001.

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- You have kept to the plan and met its acceptance criteria. Where it cannot work, `ask`; do not improvise another.
- New interfaces follow those that the project already has.
- These pass: `test -f b.txt`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(4,NULL,'planner','(rig)','review',1,'cf10f2d894972f7182126409eeda7da01d190e08',10,'delivered',1798898480706,'Review T1.
Candidate: cf10f2d894972f7182126409eeda7da01d190e08
Worktree: /world/home/.local/state/rig/repo-4e91980b/worktrees/planner
It is at the candidate, one commit on e9db18ec66.

## Task
STEP-001: Шаг 1

## The contract
From the project''s documents, as of e9db18ec66. For another document, call `context` with your reason. Leave planning/tasks/STEP-001.md and the review reports to rig, which writes them on landing.

# planning/tasks/STEP-001.md (STEP-001 — Шаг 1)

## Scope

the-scope-1

## Mutation policy

the-mutation-1

## Out of scope

the-out-1

## Acceptance criteria

the-acceptance-1

## Verification

- command: `test -f b.txt`
- manual: It looks right.

## Implementation plan

the-implementation-1

## Evidence

the-evidence-1


## The plan (locked as 0c2ec0da5b)
Write b.
This replaces the Implementation plan in STEP-001.

## What rig found
- `test -f b.txt` passed on this commit.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
```

## Done means
- You have held the change against the plan: each decision, constraint and acceptance criterion. Another seat audits the code itself.
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- You have read the code around the change and tried its edge cases and error paths; where in doubt, you ran it.
- You have compared new interfaces with those that the project already has.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(5,NULL,'checker','(rig)','review',1,'cf10f2d894972f7182126409eeda7da01d190e08',11,'delivered',1798898480961,'Review T1.
Candidate: cf10f2d894972f7182126409eeda7da01d190e08
Worktree: /world/home/.local/state/rig/repo-4e91980b/worktrees/checker
It is at the candidate, one commit on e9db18ec66.

## Task
STEP-001: Шаг 1

## The contract
From the project''s documents, as of e9db18ec66. For another document, call `context` with your reason. Leave planning/tasks/STEP-001.md and the review reports to rig, which writes them on landing.

# planning/tasks/STEP-001.md (STEP-001 — Шаг 1)

## Scope

the-scope-1

## Mutation policy

the-mutation-1

## Out of scope

the-out-1

## Acceptance criteria

the-acceptance-1

## Verification

- command: `test -f b.txt`
- manual: It looks right.

## Implementation plan

the-implementation-1

## Evidence

the-evidence-1


## The plan (locked as 0c2ec0da5b)
Write b.
This replaces the Implementation plan in STEP-001.

## What rig found
- `test -f b.txt` passed on this commit.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- You have read the code around the change and tried its edge cases and error paths; where in doubt, you ran it.
- You have compared new interfaces with those that the project already has.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(6,NULL,'owner','(rig)','implement',3,'',1,'delivered',1798898481582,'Implement T3.
Worktree: /world/home/.local/state/rig/repo-4e91980b/worktrees/owner
It is on 8b7bb56b48 of main.

## Task
Finish this on the laptop

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- New interfaces follow those that the project already has.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(7,NULL,'planner','(rig)','plan',4,'',1,'delivered',1798898482386,'Plan T4.
Worktree: /world/home/.local/state/rig/repo-4e91980b/worktrees/planner
It holds the code that the owner will start from.

## Task
Write two parts

## Begun on another computer
Nothing that was agreed, checked or approved there counts here.
The owner will start with this work so far, which your worktree lacks:
- first.txt +1 -0
```
diff --git a/first.txt b/first.txt
new file mode 100644
index 0000000..9c59e24
--- /dev/null
+++ b/first.txt
@@ -0,0 +1 @@
+first
```

## Done means
- The plan has these parts, as short as the task allows: Objective; Files, each with what changes; Decisions, each with its reason; Constraints; Acceptance criteria that can be tested.
- You have called `plan` with its whole `text`, and in `files` each path that is sure to change: rig sends back a commit that lacks one. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
CREATE TABLE seats (
  name TEXT NOT NULL,
  part TEXT NOT NULL,
  doc  TEXT NOT NULL,
  PRIMARY KEY (name, part)
) STRICT;
INSERT INTO "seats" VALUES('checker','worktree','{"key":"cd654a16-c200-4b1c-bd1f-efd167329ad3/cf10f2d894972f7182126409eeda7da01d190e08","task":"T1","kept":"cf10f2d894972f7182126409eeda7da01d190e08","resetting":false}');
INSERT INTO "seats" VALUES('checker','run','{"mark":"7b1dfee4/seat/checker/BE6YQZ3N","pane":{"session":"rig-repo-7b1d-checker","id":"%3","pid":407,"tty":"/dev/pts/2","socket":"/world/run/tmux-0/default"},"roots":[{"pid":407,"start":1717939}],"memo":{"busy":true},"print":"edb03363","harness":"script","role":"checker","topic":"cd654a16-c200-4b1c-bd1f-efd167329ad3/0","base":"e9db18ec662aadc6499b1bdc1f8015072db5ecf1","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('owner','run','{"mark":"7b1dfee4/seat/owner/6LDCQGAM","pane":{"session":"rig-repo-7b1d-owner","id":"%5","pid":419,"tty":"/dev/pts/5","socket":"/world/run/tmux-0/default"},"roots":[{"pid":419,"start":1717940}],"memo":{"busy":true},"print":"fa995c39","harness":"script","role":"owner","topic":"59c7119c-932c-4bd5-9cc0-c09f1cf84e36","base":"e9db18ec662aadc6499b1bdc1f8015072db5ecf1","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('owner','worktree','{"key":"59c7119c-932c-4bd5-9cc0-c09f1cf84e36/1/8b7bb56b4888098f35d947f94d482b73d6aed0c7","task":"T3","kept":"9181c44caa9091d1f634eeeaa6968be1f524abbf","resetting":false}');
INSERT INTO "seats" VALUES('planner','worktree','{"key":"8b7bb56b4888098f35d947f94d482b73d6aed0c7","task":"T4","kept":"8b7bb56b4888098f35d947f94d482b73d6aed0c7","resetting":false}');
INSERT INTO "seats" VALUES('planner','run','{"mark":"7b1dfee4/seat/planner/W47DNXWU","pane":{"session":"rig-repo-7b1d-planner","id":"%1","pid":391,"tty":"/dev/pts/4","socket":"/world/run/tmux-0/default"},"roots":[{"pid":391,"start":1717936}],"memo":{"busy":true},"print":"6657ebb9","harness":"script","role":"planner","topic":"32eb4d63-e620-41a3-b9b9-c4e4f317a0db/0","base":"e9db18ec662aadc6499b1bdc1f8015072db5ecf1","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('','allowed','["npm install"]');
INSERT INTO "seats" VALUES('scout','worktree','{"key":"","kept":"8b7bb56b4888098f35d947f94d482b73d6aed0c7","resetting":false}');
INSERT INTO "seats" VALUES('scout','run','{"mark":"7b1dfee4/seat/scout/LMNG46FV","pane":{"session":"rig-repo-7b1d-scout","id":"%7","pid":1392,"tty":"/dev/pts/7","socket":"/world/run/tmux-0/default"},"roots":[{"pid":1392,"start":1718285}],"memo":{"conversation":"a1d690e3-090f-4bbc-b564-42b236ad10ed","meter":{"since":"2027-01-02T14:01:22.583671948Z"}},"print":"c663f5de","harness":"claude","role":"none","topic":"","base":"8b7bb56b4888098f35d947f94d482b73d6aed0c7","used":false,"ending":"cut","failure":""}');
CREATE TABLE task_texts (
  id   INTEGER PRIMARY KEY REFERENCES tasks (id),
  text TEXT NOT NULL
) STRICT;
INSERT INTO "task_texts" VALUES(1,'STEP-001: Шаг 1');
INSERT INTO "task_texts" VALUES(2,'STEP-002: Шаг 2');
INSERT INTO "task_texts" VALUES(3,'Finish this on the laptop');
INSERT INTO "task_texts" VALUES(4,'Write two parts');
CREATE TABLE tasks (
  id       INTEGER PRIMARY KEY,
  uuid     TEXT NOT NULL UNIQUE,
  active   INTEGER NOT NULL,
  added_by TEXT NOT NULL,
  summary  TEXT NOT NULL,
  doc      TEXT NOT NULL
) STRICT;
INSERT INTO "tasks" VALUES(1,'cd654a16-c200-4b1c-bd1f-efd167329ad3',0,'','{"id":"T1","title":"STEP-001: Шаг 1","state":"landed","stage":"land","rank":1,"template":"code","step":"STEP-001","priority":0,"parent":"","children":[],"held":false,"skipped":[],"level":2,"seat":"","last_seat":"checker","round":0,"candidate":"cf10f2d894972f7182126409eeda7da01d190e08","after":[],"created":"2027-01-02T14:01:19.856179014Z","updated":"2027-01-02T14:01:21.336545153Z"}','{"id":"T1","uuid":"cd654a16-c200-4b1c-bd1f-efd167329ad3","title":"STEP-001: Шаг 1","level":2,"template":"code","created":"2027-01-02T14:01:19.856179014Z","updated":"2027-01-02T14:01:21.336545153Z","state":"landed","rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"step":{"id":"STEP-001","at":"e9db18ec662aadc6499b1bdc1f8015072db5ecf1","path":"planning/tasks/STEP-001.md","basis":"sha256:6983eb46b4eefe1ae5c5f6bdb9d5024d60a5efd7eac54a804ceed0e9211a34ce","plan_hash":"sha256:4b252a0f1bd4c1489d1847dc3034e602d87a895e4b361ef90426b2275d4e4311","commands":["test -f b.txt"],"manual":["It looks right."],"extras":[{"seat":"owner","path":"a.txt","reason":"It has the wording"}],"checked":true,"records":"8b7bb56b4888098f35d947f94d482b73d6aed0c7","records_of":"cf10f2d894972f7182126409eeda7da01d190e08"},"plan":{"text":"Write b.","files":[],"hash":"0c2ec0da5bacda07c3ed6426be8fcc6584ac6280974cfb91cb443fccb3b6e676","seat":"planner","status":"locked","attacks":1},"debate":[{"seat":"checker","candidate":"0c2ec0da5bacda07c3ed6426be8fcc6584ac6280974cfb91cb443fccb3b6e676","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T14:01:20.200958428Z","role":"checker","harness":"script"}],"branch":"main","base":"e9db18ec662aadc6499b1bdc1f8015072db5ecf1","work":"cf10f2d894972f7182126409eeda7da01d190e08","handed":6,"message":"Change it","candidate":"cf10f2d894972f7182126409eeda7da01d190e08","landed":"cf10f2d894972f7182126409eeda7da01d190e08","tree":"a2a25849b9a8ed92f5482cf2ca522c5a0feac2cf","survey":{"files":1,"added":1,"removed":0},"versions":[{"candidate":"cf10f2d894972f7182126409eeda7da01d190e08","base":"e9db18ec662aadc6499b1bdc1f8015072db5ecf1","round":0,"tree":"a2a25849b9a8ed92f5482cf2ca522c5a0feac2cf"}],"last_owner":"owner","last_seat":"checker","authors":["owner"],"vendor":"script","writers":["script"],"epoch":1,"round":0,"checks":[{"command":"test -f b.txt","candidate":"cf10f2d894972f7182126409eeda7da01d190e08","passed":true,"log":"","millis":1,"round":0}],"reviews":[{"seat":"planner","candidate":"cf10f2d894972f7182126409eeda7da01d190e08","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T14:01:20.807326258Z","role":"planner","harness":"script","version":1},{"seat":"checker","candidate":"cf10f2d894972f7182126409eeda7da01d190e08","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T14:01:21.102156388Z","role":"checker","harness":"script","version":1}],"approval":{"seat":"planner","reviewed":"cf10f2d894972f7182126409eeda7da01d190e08","covers":"cf10f2d894972f7182126409eeda7da01d190e08"},"serial":15}');
INSERT INTO "tasks" VALUES(2,'700d7696-8b1a-4565-8c0d-787067d043bf',1,'','{"id":"T2","title":"STEP-002: Шаг 2","state":"needs_you","stage":"write","rank":2,"template":"code","step":"STEP-002","priority":0,"parent":"","children":[],"held":false,"skipped":["plan"],"level":2,"seat":"","last_seat":"","round":0,"candidate":"","after":[],"created":"2027-01-02T14:01:21.397308109Z","updated":"2027-01-02T14:01:21.425672009Z"}','{"id":"T2","uuid":"700d7696-8b1a-4565-8c0d-787067d043bf","title":"STEP-002: Шаг 2","level":2,"template":"code","created":"2027-01-02T14:01:21.397308109Z","updated":"2027-01-02T14:01:21.425672009Z","state":"needs_you","hold":{"id":2,"need":"step","text":"STEP-002 is held: STEP-003 is planned, not completed. It follows by itself once that is queued: `rig send --step STEP-003`.\nOnce that is settled on main, go on with `rig retry T2`.","to_owner":true},"rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"step":{"id":"STEP-002","waits":["STEP-003"]},"branch":"main","round":0,"serial":2}');
INSERT INTO "tasks" VALUES(3,'59c7119c-932c-4bd5-9cc0-c09f1cf84e36',1,'','{"id":"T3","title":"Finish this on the laptop","state":"needs_you","stage":"write","rank":3,"template":"code","step":"","priority":0,"parent":"","children":[],"held":false,"skipped":["plan"],"level":1,"seat":"","last_seat":"owner","round":0,"candidate":"","after":[],"created":"2027-01-02T14:01:21.458635811Z","updated":"2027-01-02T14:01:21.917673812Z"}','{"id":"T3","uuid":"59c7119c-932c-4bd5-9cc0-c09f1cf84e36","title":"Finish this on the laptop","level":1,"template":"code","created":"2027-01-02T14:01:21.458635811Z","updated":"2027-01-02T14:01:21.917673812Z","state":"needs_you","hold":{"id":4,"need":"handoff","text":"T3 is paused for a handoff to another computer. `rig retry T3` goes on with it here; once it has landed there, `rig cancel T3`.","to_owner":true},"rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"handoff":{"origin":"59c7119c-932c-4bd5-9cc0-c09f1cf84e36","branch":"rig/T3","commits":["0aee17c45fedba92f9318975da53dbad3e1cb6ca"],"pause":4,"tree":"d230dd32f94ac64c7046b059ce0228c875c1ad0b"},"branch":"main","base":"8b7bb56b4888098f35d947f94d482b73d6aed0c7","work":"9181c44caa9091d1f634eeeaa6968be1f524abbf","last_owner":"owner","last_seat":"owner","authors":["owner"],"vendor":"script","epoch":1,"round":0,"serial":4}');
INSERT INTO "tasks" VALUES(4,'32eb4d63-e620-41a3-b9b9-c4e4f317a0db',1,'','{"id":"T4","title":"Write two parts","state":"planning","stage":"plan","rank":4,"template":"code","step":"","priority":0,"parent":"","children":[],"held":false,"skipped":[],"level":2,"seat":"planner","last_seat":"planner","round":0,"candidate":"","after":[],"created":"2027-01-02T14:01:22.309301655Z","updated":"2027-01-02T14:01:22.386201846Z"}','{"id":"T4","uuid":"32eb4d63-e620-41a3-b9b9-c4e4f317a0db","title":"Write two parts","level":2,"template":"code","created":"2027-01-02T14:01:22.309301655Z","updated":"2027-01-02T14:01:22.386201846Z","state":"planning","rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"handoff":{"origin":"4ef0aea6-c684-4b9e-bfde-31bf2250bc7f","branch":"rig/T1","commits":["8238e717fa2f452760ddf677a4417cd8adb26190"],"arrival":{"commit":"8238e717fa2f452760ddf677a4417cd8adb26190","claimed_harnesses":["script"]}},"branch":"main","base":"8b7bb56b4888098f35d947f94d482b73d6aed0c7","work":"9053200006416b41d28365bebacc42313ccdc2d3","last_seat":"planner","round":0,"open":[{"id":1,"kind":"plan","round":0,"seat":"planner","brief":2}],"serial":2}');
CREATE TABLE usage (
  task   INTEGER NOT NULL,
  seat   TEXT NOT NULL,
  input  INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  output INTEGER NOT NULL, cost REAL NOT NULL DEFAULT 0,
  PRIMARY KEY (task, seat)
) STRICT, WITHOUT ROWID;
INSERT INTO "usage" VALUES(1,'owner',1200,800,300,0.25);
INSERT INTO "usage" VALUES(3,'owner',500,0,100,0.5);
CREATE INDEX tasks_active ON tasks (id) WHERE active = 1;
CREATE INDEX messages_unsent ON messages (seat, id) WHERE state IN ('queued', 'sending');
CREATE INDEX messages_task ON messages (task, assignment) WHERE task > 0;
CREATE INDEX messages_created ON messages (created);
CREATE INDEX log_task ON log (task, seq) WHERE task > 0;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',7);
INSERT INTO "sqlite_sequence" VALUES('inbox',2);
COMMIT;
PRAGMA user_version = 3;
