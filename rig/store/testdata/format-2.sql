-- A whole team in mid-work, as format 2 stored it. Never edit this: add a file for each new format.
BEGIN TRANSACTION;
CREATE TABLE config (
  id  INTEGER PRIMARY KEY CHECK (id = 1),
  doc TEXT NOT NULL
) STRICT;
INSERT INTO "config" VALUES(1,'{"spec":{"name":"repo","seats":[{"name":"lead","group":"lead","role":"lead","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"read"},{"name":"planner","group":"planner","role":"planner","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"read"},{"name":"owner","group":"owner","role":"owner","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"write"},{"name":"checker","group":"checker","role":"checker","harness":"script","command":"exec 3\u003c\u003e\"$HOME/$RIG_SEAT.jobs\"; while read -r job \u003c\u00263; do /bin/sh \"$job\" \u003e\"$job.out\" 2\u003e\"$job.err\" 3\u003c\u0026-; echo $? \u003e\"$job.exit\"; done","access":"write"}],"checks":["true"],"bench":"true","setup":null,"copy":null,"branch":"main","land":"ask","rounds":3,"check_jobs":1,"check_timeout":1800000000000,"commit_timeout":120000000000},"file":"/world/repo/rig.yaml","checkout":"/world/repo","git_dir":"/world/repo/.git","up":false,"tmux":""}');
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
INSERT INTO "log" VALUES(1,1798887808502,'up',0,'','Team of repo, from rig.yaml: lead (script), planner (script), owner (script), checker (script).');
INSERT INTO "log" VALUES(2,1798887808503,'up',0,'','Checks: true');
INSERT INTO "log" VALUES(3,1798887808503,'up',0,'','Approved work lands on main when you run `rig land`.');
INSERT INTO "log" VALUES(4,1798887808810,'queued',1,'','Build it all');
INSERT INTO "log" VALUES(5,1798887808818,'assigned',1,'lead','triage');
INSERT INTO "log" VALUES(6,1798887808974,'triaged',1,'lead','split into 2 parts');
INSERT INTO "log" VALUES(7,1798887808979,'queued',2,'','Mend b');
INSERT INTO "log" VALUES(8,1798887808982,'queued',3,'','Cover b');
INSERT INTO "log" VALUES(9,1798887808984,'spawned',1,'','T2, T3');
INSERT INTO "log" VALUES(10,1798887808984,'assigned',2,'planner','plan');
INSERT INTO "log" VALUES(11,1798887809156,'planned',2,'planner','dc274eb501: Write b.');
INSERT INTO "log" VALUES(12,1798887809158,'assigned',2,'checker','plan_review');
INSERT INTO "log" VALUES(13,1798887809238,'approved',2,'checker','dc274eb501: It works.');
INSERT INTO "log" VALUES(14,1798887809238,'needs_you',2,'','The plan is ready for you to confirm. Read it with `rig show T2`, then `rig answer T2 yes`, or answer with what should change.');
INSERT INTO "log" VALUES(15,1798887809243,'held',1,'','Held: it waits for T2, which needs you.');
INSERT INTO "log" VALUES(16,1798887809246,'held',3,'','Held: it waits for T2, which needs you.');
INSERT INTO "log" VALUES(17,1798887809273,'answered',2,'','yes');
INSERT INTO "log" VALUES(18,1798887809273,'plan_locked',2,'','dc274eb501, by the user');
INSERT INTO "log" VALUES(19,1798887809275,'held',1,'','Held: it waits for T3, which is held too.');
INSERT INTO "log" VALUES(20,1798887809279,'assigned',2,'owner','implement');
INSERT INTO "log" VALUES(21,1798887809494,'submitted',2,'owner','Change it');
INSERT INTO "log" VALUES(22,1798887809582,'committed',2,'','87c2b2d88b on d4aad47599');
INSERT INTO "log" VALUES(23,1798887809622,'check_passed',2,'','true');
INSERT INTO "log" VALUES(24,1798887809636,'proof',2,'','Not proven: the change touches no file that is a test by its name.');
INSERT INTO "log" VALUES(25,1798887809637,'assigned',2,'planner','review');
INSERT INTO "log" VALUES(26,1798887809794,'approved',2,'planner','87c2b2d88b: It works.');
INSERT INTO "log" VALUES(27,1798887809852,'assigned',2,'checker','review');
INSERT INTO "log" VALUES(28,1798887809978,'rejected',2,'checker','87c2b2d88b: It is wrong.');
INSERT INTO "log" VALUES(29,1798887810005,'assigned',2,'planner','review');
INSERT INTO "log" VALUES(30,1798887810062,'approved',2,'planner','87c2b2d88b: It works.');
INSERT INTO "log" VALUES(31,1798887810098,'assigned',2,'checker','review');
INSERT INTO "log" VALUES(32,1798887810167,'rejected',2,'checker','87c2b2d88b: It is wrong.');
INSERT INTO "log" VALUES(33,1798887810167,'assigned',2,'owner','fix');
INSERT INTO "log" VALUES(34,1798887810259,'disputed',2,'owner','F1: It is closed later.');
INSERT INTO "log" VALUES(35,1798887810397,'submitted',2,'owner','Change it');
INSERT INTO "log" VALUES(36,1798887810551,'committed',2,'','90828b0629 on d4aad47599');
INSERT INTO "log" VALUES(37,1798887810625,'check_passed',2,'','true');
INSERT INTO "log" VALUES(38,1798887810640,'proof',2,'','Not proven: the change touches no file that is a test by its name.');
INSERT INTO "log" VALUES(39,1798887810642,'assigned',2,'planner','review');
INSERT INTO "log" VALUES(40,1798887810819,'approved',2,'planner','90828b0629: It works.');
INSERT INTO "log" VALUES(41,1798887810854,'assigned',2,'checker','review');
INSERT INTO "log" VALUES(42,1798887810979,'approved',2,'checker','90828b0629: It works.');
INSERT INTO "log" VALUES(43,1798887811025,'assigned',2,'planner','review');
INSERT INTO "log" VALUES(44,1798887811151,'approved',2,'planner','90828b0629: It works.');
INSERT INTO "log" VALUES(45,1798887811217,'assigned',2,'checker','review');
INSERT INTO "log" VALUES(46,1798887811346,'approved',2,'checker','90828b0629: It works.');
INSERT INTO "log" VALUES(47,1798887811346,'ready',2,'','90828b0629 is approved');
INSERT INTO "log" VALUES(48,1798887811416,'assigned',3,'owner','implement');
INSERT INTO "log" VALUES(49,1798887811565,'submitted',3,'owner','Change it');
INSERT INTO "log" VALUES(50,1798887811605,'committed',3,'','100dbdab0b on 90828b0629');
INSERT INTO "log" VALUES(51,1798887811644,'check_passed',3,'','true');
INSERT INTO "log" VALUES(52,1798887811647,'assigned',3,'checker','review');
INSERT INTO "log" VALUES(53,1798887811836,'approved',3,'checker','100dbdab0b: It works.');
INSERT INTO "log" VALUES(54,1798887811836,'ready',3,'','100dbdab0b is approved');
INSERT INTO "log" VALUES(55,1798887811861,'assigned',1,'lead','summary');
INSERT INTO "log" VALUES(56,1798887811951,'summarised',1,'lead','You have it all now.');
INSERT INTO "log" VALUES(57,1798887811954,'ready',1,'','with all its parts: T2, T3');
INSERT INTO "log" VALUES(58,1798887812011,'queued',4,'','Look');
INSERT INTO "log" VALUES(59,1798887812039,'assigned',4,'checker','review');
INSERT INTO "log" VALUES(60,1798887812175,'reported',4,'checker','d4aad47599: I have read it all.');
INSERT INTO "log" VALUES(61,1798887812189,'queued',5,'','Fix what T4 found: Look');
INSERT INTO "log" VALUES(62,1798887812192,'spawned',4,'','T5');
INSERT INTO "log" VALUES(63,1798887812192,'done',4,'','1 defect and 0 opinions; see `rig report T4`');
INSERT INTO "log" VALUES(64,1798887812225,'assigned',5,'planner','plan');
INSERT INTO "log" VALUES(65,1798887812367,'asked',5,'planner','Which zone?');
INSERT INTO "log" VALUES(66,1798887812402,'queued',6,'','Later');
INSERT INTO "log" VALUES(67,1798887812698,'down',0,'','the rig was stopped');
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
INSERT INTO "messages" VALUES(1,NULL,'lead','(rig)','triage',1,'',1,'delivered',1798887808919,'Decide how T1 is to be run.
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/lead

## Task
Build it all

## Your choices
- `template`:
  - architect (level 3): a design that spans modules, or is hard to undo
  - audit (level 2): two seats read existing code, and a task is queued for the defects
  - bugfix (level 2): a fault to mend, with a test that fails without the fix
  - code (level 2): a feature, or any change that fits no other
  - optimize (level 2): the same results, sooner or with less
  - refactor (level 2): a change of structure that keeps behaviour
  - review (level 1): one seat reads existing code and reports; nothing changes
  - test (level 1): tests only
- `level`: 1 for one file and under 30 lines (no plan, one review); 2 for most work; 3 for architecture or risk (the user confirms the plan). Leave it out for the template''s own.
- Or `parts`, if it holds changes that can each be checked, reviewed and landed alone. They run side by side, so keep them out of each other''s files, and give `after` only where one needs another''s code. A part''s owner sees only that part''s text.

## Done means
- You have read only as much code as the decision needs.
- You have called `triage` once. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(2,NULL,'planner','(rig)','plan',2,'',1,'delivered',1798887809058,'Plan T2.
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/planner
It holds the code that the owner will start from.

## Task
Mend b

## Done means
- The plan has these parts, as short as the task allows: Objective; Files, each with what changes; Decisions, each with its reason; Constraints; Acceptance criteria that can be tested.
- It sets out the options that you weighed, since the user will confirm it.
- The plan names the root cause, and the test that will guard against its return.
- You have called `plan` with its whole `text`, and in `files` each path that is sure to change: rig sends back a commit that lacks one. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(3,NULL,'checker','(rig)','plan_review',2,'dc274eb501179719c60ad25fe76c20b184c2086e68c4cb259cda5815fd099e49',3,'delivered',1798887809203,'Attack the plan for T2, before any code is written.
Candidate: dc274eb501179719c60ad25fe76c20b184c2086e68c4cb259cda5815fd099e49
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/checker
It holds the code that the owner will start from.

## Task
Mend b

## The plan
Write b.
Files: b.txt

## Done means
- You have checked what the plan assumes against the code. A defect is a false assumption, a wrong use of an interface, a missed requirement or file, or a criterion that cannot be tested. Another way to do it is an opinion.
- You have called `verdict` for the candidate above, which is the plan''s hash: `reject` with each defect and its evidence, or `approve`. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(4,NULL,'owner','(rig)','implement',2,'',6,'delivered',1798887809355,'Implement T2.
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/owner
It is on d4aad47599 of main.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- You have kept to the plan and met its acceptance criteria. Where it cannot work, `ask`; do not improvise another.
- You have fixed the root cause and named it in the commit message, and added a test that fails without the fix.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(5,NULL,'planner','(rig)','review',2,'87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf',11,'delivered',1798887809721,'Review T2.
Candidate: 87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/planner
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- You have held the change against the plan: each decision, constraint and acceptance criterion. Another seat audits the code itself.
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- A risky change: you have traced every caller, looked at security, concurrency and compatibility, and tried to break it.
- You have confirmed that the root cause is fixed, not a symptom, and that the new test fails without the fix for that very reason.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(6,NULL,'checker','(rig)','review',2,'87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf',12,'delivered',1798887809938,'Review T2.
Candidate: 87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/checker
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- A risky change: you have traced every caller, looked at security, concurrency and compatibility, and tried to break it.
- You have confirmed that the root cause is fixed, not a symptom, and that the new test fails without the fix for that very reason.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(7,NULL,'planner','(rig)','review',2,'87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf',15,'delivered',1798887810031,'Cross-review T2.
Candidate: 87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/planner
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## This round''s first reviews
planner said approve on 87c2b2d88b: It works.
checker said reject on 87c2b2d88b: It is wrong.
- F1, defect at a.txt:1: It leaks.
  Evidence: I read it.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- In `rulings` you have said `agree` or `disagree` of each finding by another reviewer, and graded the fix for each defect of the last round: `resolved`, `partially_resolved` or `new_issue`. Give reasons.
- Your `findings` hold every defect that you now stand by, under its id. This verdict replaces your first.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(8,NULL,'checker','(rig)','review',2,'87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf',16,'delivered',1798887810112,'Cross-review T2.
Candidate: 87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/checker
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## This round''s first reviews
planner said approve on 87c2b2d88b: It works.
checker said reject on 87c2b2d88b: It is wrong.
- F1, defect at a.txt:1: It leaks.
  Evidence: I read it.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- In `rulings` you have said `agree` or `disagree` of each finding by another reviewer, and graded the fix for each defect of the last round: `resolved`, `partially_resolved` or `new_issue`. Give reasons.
- Your `findings` hold every defect that you now stand by, under its id. This verdict replaces your first.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(9,NULL,'owner','(rig)','fix',2,'87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf',19,'delivered',1798887810198,'Fix T2.
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/owner
It is on d4aad47599 of main, with the work so far as uncommitted changes.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## Why it is back
planner said approve on 87c2b2d88b: It works.
checker said reject on 87c2b2d88b: It is wrong.
- F1, defect at a.txt:1: It leaks.
  Evidence: I read it.
Fix each defect; opinions are yours to weigh. If a defect is mistaken, call `dispute` with its id and your evidence before you submit.

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- You have kept to the plan and met its acceptance criteria. Where it cannot work, `ask`; do not improvise another.
- You have fixed the root cause and named it in the commit message, and added a test that fails without the fix.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(10,NULL,'planner','(rig)','review',2,'90828b0629ccc9a793a7e7d9b19dc150f295dffb',24,'delivered',1798887810716,'Review T2.
Candidate: 90828b0629ccc9a793a7e7d9b19dc150f295dffb
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/planner
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## The last round
planner said approve on 87c2b2d88b: It works.
checker said reject on 87c2b2d88b: It is wrong.
- F1, defect at a.txt:1: It leaks.
  Evidence: I read it.
See that each defect is really gone, then look at what else has changed. Raise one that remains under the same id.

## Disputed by the author
- F1: It is closed later.
Weigh the reason. If you raise a disputed defect again, the user decides.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- You have held the change against the plan: each decision, constraint and acceptance criterion. Another seat audits the code itself.
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- A risky change: you have traced every caller, looked at security, concurrency and compatibility, and tried to break it.
- You have confirmed that the root cause is fixed, not a symptom, and that the new test fails without the fix for that very reason.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(11,NULL,'checker','(rig)','review',2,'90828b0629ccc9a793a7e7d9b19dc150f295dffb',25,'delivered',1798887810934,'Review T2.
Candidate: 90828b0629ccc9a793a7e7d9b19dc150f295dffb
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/checker
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## The last round
planner said approve on 87c2b2d88b: It works.
checker said reject on 87c2b2d88b: It is wrong.
- F1, defect at a.txt:1: It leaks.
  Evidence: I read it.
See that each defect is really gone, then look at what else has changed. Raise one that remains under the same id.

## Disputed by the author
- F1: It is closed later.
Weigh the reason. If you raise a disputed defect again, the user decides.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- A risky change: you have traced every caller, looked at security, concurrency and compatibility, and tried to break it.
- You have confirmed that the root cause is fixed, not a symptom, and that the new test fails without the fix for that very reason.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(12,NULL,'planner','(rig)','review',2,'90828b0629ccc9a793a7e7d9b19dc150f295dffb',28,'delivered',1798887811043,'Cross-review T2.
Candidate: 90828b0629ccc9a793a7e7d9b19dc150f295dffb
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/planner
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## The last round
planner said approve on 87c2b2d88b: It works.
checker said reject on 87c2b2d88b: It is wrong.
- F1, defect at a.txt:1: It leaks.
  Evidence: I read it.
See that each defect is really gone, then look at what else has changed. Raise one that remains under the same id.

## Disputed by the author
- F1: It is closed later.
Weigh the reason. If you raise a disputed defect again, the user decides.

## This round''s first reviews
planner said approve on 90828b0629: It works.
checker said approve on 90828b0629: It works.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- In `rulings` you have said `agree` or `disagree` of each finding by another reviewer, and graded the fix for each defect of the last round: `resolved`, `partially_resolved` or `new_issue`. Give reasons.
- Your `findings` hold every defect that you now stand by, under its id. This verdict replaces your first.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(13,NULL,'checker','(rig)','review',2,'90828b0629ccc9a793a7e7d9b19dc150f295dffb',29,'delivered',1798887811242,'Cross-review T2.
Candidate: 90828b0629ccc9a793a7e7d9b19dc150f295dffb
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/checker
It is at the candidate, one commit on d4aad47599.

## Task
Mend b

## The plan (locked as dc274eb501)
Write b.
Files: b.txt

## What rig found
- `true` passed on this commit.
- Changed, though not in the plan: c.txt
- Not proven: the change touches no file that is a test by its name.

## The last round
planner said approve on 87c2b2d88b: It works.
checker said reject on 87c2b2d88b: It is wrong.
- F1, defect at a.txt:1: It leaks.
  Evidence: I read it.
See that each defect is really gone, then look at what else has changed. Raise one that remains under the same id.

## Disputed by the author
- F1: It is closed later.
Weigh the reason. If you raise a disputed defect again, the user decides.

## This round''s first reviews
planner said approve on 90828b0629: It works.
checker said approve on 90828b0629: It works.

## The author''s commit message
```
Change it
```

## Diff
- b.txt +1 -0
- c.txt +1 -0
```
diff --git a/b.txt b/b.txt
new file mode 100644
index 0000000..6178079
--- /dev/null
+++ b/b.txt
@@ -0,0 +1 @@
+b
diff --git a/c.txt b/c.txt
new file mode 100644
index 0000000..f2ad6c7
--- /dev/null
+++ b/c.txt
@@ -0,0 +1 @@
+c
```

## Done means
- In `rulings` you have said `agree` or `disagree` of each finding by another reviewer, and graded the fix for each defect of the last round: `resolved`, `partially_resolved` or `new_issue`. Give reasons.
- Your `findings` hold every defect that you now stand by, under its id. This verdict replaces your first.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(14,NULL,'owner','(rig)','implement',3,'',1,'delivered',1798887811482,'Implement T3.
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/owner
It is on 90828b0629, the approved work that this task comes after.

## Task
Cover b

## Done means
- The task is met in full, in this project''s style, with tests for what changed and nothing unrelated.
- Only tests change. Each fails if the behaviour that it covers breaks, and edge cases are among them.
- These pass: `true`. Run them yourself; where your sandbox or permissions stop them, call `check`.
- You have called `submit` with a commit message for the whole change. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(15,NULL,'checker','(rig)','review',3,'100dbdab0be00afa9f2c5dba627bb305f4a8a4ab',5,'delivered',1798887811712,'Review T3.
Candidate: 100dbdab0be00afa9f2c5dba627bb305f4a8a4ab
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/checker
It is at the candidate, one commit on 90828b0629.

## Task
Cover b

## What rig found
- `true` passed on this commit.
- Changed files that are not tests, which this kind of task should leave alone: d.txt

## The author''s commit message
```
Change it
```

## Diff
- d.txt +1 -0
```
diff --git a/d.txt b/d.txt
new file mode 100644
index 0000000..4bcfe98
--- /dev/null
+++ b/d.txt
@@ -0,0 +1 @@
+d
```

## Done means
- You have verified each thing that the task asks for and the commit message claims, against the code and not against the author''s word.
- A small change: one careful read is enough.
- You have confirmed that only tests changed, that each can fail, and that edge cases are covered.
- You have called `verdict` for the candidate above: `reject` with each defect and its evidence, or `approve` if there is none. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(16,NULL,'lead','(rig)','summary',1,'',4,'delivered',1798887811866,'Sum up T1, whose parts have all come to an end or are approved.
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/lead

## Task
Build it all

## Its parts
- T2, ready: Mend b
  planner: It works.
  checker: It works.
- T3, ready: Cover b
  checker: It works.

## Done means
- You have called `report` with a `summary` of a few lines for the user: what they now have, what was decided on the way, and what is missing or open. `task` shows a part in full. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(17,NULL,'checker','(rig)','review',4,'d4aad47599c2b193a0fdac23e71377ab1c856f5c',1,'delivered',1798887812126,'Report on T4: read, and change nothing.
Candidate: d4aad47599c2b193a0fdac23e71377ab1c856f5c
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/checker
It holds the code as it stands.

## Task
Look

## Done means
- Each defect has its file, line, severity and evidence: a command with its output, or the cited line with your reasoning. What you cannot show is an opinion.
- You have covered correctness, security, performance and completeness, and dropped any worry that you cannot back with evidence.
- You have called `report` with a summary and your findings; none is a fine result. That ends your turn.

Call a tool from the shell: `rig seat call TOOL JSON`. `rig seat call --help` lists the arguments.');
INSERT INTO "messages" VALUES(18,NULL,'planner','(rig)','plan',5,'',1,'delivered',1798887812291,'Plan T5.
Worktree: /world/home/.local/state/rig/repo-450f3f25/worktrees/planner
It holds the code that the owner will start from.

## Task
Fix what T4 found: Look

Confirm each defect before you fix it, and add a test for it. The line numbers are those of the commit d4aad47599.

- F1 high a.txt:1: It leaks.
  Evidence: I read it.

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
INSERT INTO "seats" VALUES('lead','worktree','{"key":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","task":"T1","kept":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","resetting":false}');
INSERT INTO "seats" VALUES('owner','worktree','{"key":"9f01d4ca-fc1e-5faa-bfbd-15976fe13b26/1/90828b0629ccc9a793a7e7d9b19dc150f295dffb","task":"T3","kept":"23b483e700fb2cf31aad3fcea418cb3180d29feb","resetting":false}');
INSERT INTO "seats" VALUES('checker','worktree','{"key":"eb54eb2e-3dc3-4eae-807b-2344183420df/d4aad47599c2b193a0fdac23e71377ab1c856f5c","task":"T4","kept":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","resetting":false}');
INSERT INTO "seats" VALUES('planner','worktree','{"key":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","task":"T5","kept":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","resetting":false}');
INSERT INTO "seats" VALUES('owner','run','{"mark":"b91619e6/seat/owner/OUDKABUA","pane":{"session":"","id":"","pid":0,"tty":"","socket":""},"roots":null,"memo":{"busy":true},"print":"fa995c39","harness":"script","role":"owner","topic":"9f01d4ca-fc1e-5faa-bfbd-15976fe13b26","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('planner','run','{"mark":"b91619e6/seat/planner/VWO23UWQ","pane":{"session":"","id":"","pid":0,"tty":"","socket":""},"roots":null,"memo":{"busy":true},"print":"414774cf","harness":"script","role":"planner","topic":"3dc79171-a0f8-5d06-a1c9-abe8c091dc6f/0","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('checker','run','{"mark":"b91619e6/seat/checker/UWBLA5DY","pane":{"session":"","id":"","pid":0,"tty":"","socket":""},"roots":null,"memo":{"busy":true},"print":"edb03363","harness":"script","role":"checker","topic":"eb54eb2e-3dc3-4eae-807b-2344183420df/0","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","used":true,"ending":"","failure":""}');
INSERT INTO "seats" VALUES('lead','run','{"mark":"b91619e6/seat/lead/4PQ4OTQY","pane":{"session":"","id":"","pid":0,"tty":"","socket":""},"roots":null,"memo":{"busy":true},"print":"2034e145","harness":"script","role":"lead","topic":"","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","used":true,"ending":"","failure":""}');
CREATE TABLE task_texts (
  id   INTEGER PRIMARY KEY REFERENCES tasks (id),
  text TEXT NOT NULL
) STRICT;
INSERT INTO "task_texts" VALUES(1,'Build it all');
INSERT INTO "task_texts" VALUES(2,'Mend b');
INSERT INTO "task_texts" VALUES(3,'Cover b');
INSERT INTO "task_texts" VALUES(4,'Look');
INSERT INTO "task_texts" VALUES(5,'Fix what T4 found: Look

Confirm each defect before you fix it, and add a test for it. The line numbers are those of the commit d4aad47599.

- F1 high a.txt:1: It leaks.
  Evidence: I read it.');
INSERT INTO "task_texts" VALUES(6,'Later');
CREATE TABLE tasks (
  id       INTEGER PRIMARY KEY,
  uuid     TEXT NOT NULL UNIQUE,
  active   INTEGER NOT NULL,
  added_by TEXT NOT NULL,
  summary  TEXT NOT NULL,
  doc      TEXT NOT NULL
) STRICT;
INSERT INTO "tasks" VALUES(1,'9e22e540-fd54-494e-96c2-96b63b61319a',1,'','{"id":"T1","title":"Build it all","state":"ready","stage":"land","rank":1,"template":"code","priority":2,"parent":"","children":["T2","T3"],"held":false,"skipped":[],"level":2,"seat":"","last_seat":"lead","round":0,"candidate":"","after":[],"created":"2027-01-02T11:03:28.810708225Z","updated":"2027-01-02T11:03:31.954995618Z"}','{"id":"T1","uuid":"9e22e540-fd54-494e-96c2-96b63b61319a","title":"Build it all","level":2,"template":"code","created":"2027-01-02T11:03:28.810708225Z","updated":"2027-01-02T11:03:31.954995618Z","state":"ready","rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"priority":2,"children":["T2","T3"],"conclusion":"You have it all now.","branch":"main","last_seat":"lead","round":0,"serial":5}');
INSERT INTO "tasks" VALUES(2,'9042c44b-38c2-54f7-8fbe-3d7d51051127',1,'(rig)','{"id":"T2","title":"Mend b","state":"ready","stage":"land","rank":2,"template":"bugfix","priority":2,"parent":"T1","children":[],"held":false,"skipped":[],"level":3,"seat":"","last_seat":"checker","round":1,"candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","after":[],"created":"2027-01-02T11:03:28.979265388Z","updated":"2027-01-02T11:03:31.346420215Z"}','{"id":"T2","uuid":"9042c44b-38c2-54f7-8fbe-3d7d51051127","title":"Mend b","level":3,"template":"bugfix","added_by":"(rig)","created":"2027-01-02T11:03:28.979265388Z","updated":"2027-01-02T11:03:31.346420215Z","state":"ready","rules":{"level":2,"proof":"tests","planner":"The plan names the root cause, and the test that will guard against its return.","owner":"You have fixed the root cause and named it in the commit message, and added a test that fails without the fix.","checker":"You have confirmed that the root cause is fixed, not a symptom, and that the new test fails without the fix for that very reason."},"priority":2,"plan":{"text":"Write b.","files":["b.txt"],"hash":"dc274eb501179719c60ad25fe76c20b184c2086e68c4cb259cda5815fd099e49","seat":"planner","status":"locked","attacks":1},"debate":[{"seat":"checker","candidate":"dc274eb501179719c60ad25fe76c20b184c2086e68c4cb259cda5815fd099e49","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T11:03:29.238027425Z","role":"checker","harness":"script"}],"parent":"T1","branch":"main","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","work":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","handed":19,"message":"Change it","candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","tree":"a18b78b652f8bf6860850c898e67e02f9f545ddc","survey":{"files":2,"added":2,"removed":0,"outside":["c.txt"]},"proof":{"version":2,"text":"Not proven: the change touches no file that is a test by its name."},"versions":[{"candidate":"87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","round":0,"tree":"a18b78b652f8bf6860850c898e67e02f9f545ddc"},{"candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","round":1,"tree":"a18b78b652f8bf6860850c898e67e02f9f545ddc"}],"last_owner":"owner","last_seat":"checker","authors":["owner"],"vendor":"script","epoch":1,"round":1,"spent":1,"disputes":[{"id":"F1","reason":"It is closed later."}],"back":{"cause":"review"},"checks":[{"command":"true","candidate":"87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf","passed":true,"log":"","millis":1,"round":0},{"command":"true","candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","passed":true,"log":"","millis":5,"round":1}],"reviews":[{"seat":"planner","candidate":"87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T11:03:29.794367435Z","role":"planner","group":"planner","harness":"script","version":1},{"seat":"checker","candidate":"87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf","decision":"reject","summary":"It is wrong.","how_to_verify":"","findings":[{"kind":"defect","file":"a.txt","line":1,"text":"It leaks.","evidence":"I read it.","severity":"high","id":"F1"}],"round":0,"time":"2027-01-02T11:03:29.978599899Z","role":"checker","group":"checker","harness":"script","version":1},{"seat":"planner","candidate":"87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T11:03:30.062497537Z","role":"planner","group":"planner","harness":"script","version":1,"cross":true,"rulings":[{"id":"F1","ruling":"agree","reason":"I ran it."}]},{"seat":"checker","candidate":"87c2b2d88be3bfe7739d5cd1b3fd2df41b8ecfbf","decision":"reject","summary":"It is wrong.","how_to_verify":"","findings":[{"kind":"defect","file":"a.txt","line":1,"text":"It leaks.","evidence":"I read it.","severity":"high","id":"F1"}],"round":0,"time":"2027-01-02T11:03:30.167625935Z","role":"checker","group":"checker","harness":"script","version":1,"cross":true},{"seat":"planner","candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":1,"time":"2027-01-02T11:03:30.81919919Z","role":"planner","group":"planner","harness":"script","version":2},{"seat":"checker","candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":1,"time":"2027-01-02T11:03:30.979747132Z","role":"checker","group":"checker","harness":"script","version":2},{"seat":"planner","candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":1,"time":"2027-01-02T11:03:31.151223589Z","role":"planner","group":"planner","harness":"script","version":2,"cross":true},{"seat":"checker","candidate":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":1,"time":"2027-01-02T11:03:31.346420215Z","role":"checker","group":"checker","harness":"script","version":2,"cross":true}],"approval":{"seat":"planner","reviewed":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","covers":"90828b0629ccc9a793a7e7d9b19dc150f295dffb"},"serial":31}');
INSERT INTO "tasks" VALUES(3,'9f01d4ca-fc1e-5faa-bfbd-15976fe13b26',1,'(rig)','{"id":"T3","title":"Cover b","state":"ready","stage":"land","rank":3,"template":"test","priority":2,"parent":"T1","children":[],"held":false,"skipped":["plan"],"level":1,"seat":"","last_seat":"checker","round":0,"candidate":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab","after":["T2"],"created":"2027-01-02T11:03:28.982958892Z","updated":"2027-01-02T11:03:31.83663888Z"}','{"id":"T3","uuid":"9f01d4ca-fc1e-5faa-bfbd-15976fe13b26","title":"Cover b","level":1,"template":"test","after":["T2"],"added_by":"(rig)","created":"2027-01-02T11:03:28.982958892Z","updated":"2027-01-02T11:03:31.83663888Z","state":"ready","rules":{"level":1,"flag":"sources","owner":"Only tests change. Each fails if the behaviour that it covers breaks, and edge cases are among them.","checker":"You have confirmed that only tests changed, that each can fail, and that edge cases are covered."},"priority":2,"role":"owner","parent":"T1","onto":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","branch":"main","base":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","work":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab","handed":1,"message":"Change it","candidate":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab","tree":"1cc383f61bc47b19ee54753f5e7653ab7f468fee","survey":{"files":1,"added":1,"removed":0,"flagged":["d.txt"]},"versions":[{"candidate":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab","base":"90828b0629ccc9a793a7e7d9b19dc150f295dffb","round":0,"tree":"1cc383f61bc47b19ee54753f5e7653ab7f468fee"}],"last_owner":"owner","last_seat":"checker","authors":["owner"],"vendor":"script","epoch":1,"round":0,"checks":[{"command":"true","candidate":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab","passed":true,"log":"","millis":1,"round":0}],"reviews":[{"seat":"checker","candidate":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab","decision":"approve","summary":"It works.","how_to_verify":"","findings":[],"round":0,"time":"2027-01-02T11:03:31.83663888Z","role":"checker","harness":"script","version":1}],"approval":{"seat":"checker","reviewed":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab","covers":"100dbdab0be00afa9f2c5dba627bb305f4a8a4ab"},"serial":6}');
INSERT INTO "tasks" VALUES(4,'eb54eb2e-3dc3-4eae-807b-2344183420df',0,'','{"id":"T4","title":"Look","state":"done","stage":"review","rank":4,"template":"audit","priority":0,"parent":"","children":[],"held":false,"skipped":["plan","write","check","land"],"level":2,"seat":"","last_seat":"checker","round":0,"candidate":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","after":[],"created":"2027-01-02T11:03:32.011627211Z","updated":"2027-01-02T11:03:32.192185497Z"}','{"id":"T4","uuid":"eb54eb2e-3dc3-4eae-807b-2344183420df","title":"Look","level":2,"template":"audit","created":"2027-01-02T11:03:32.011627211Z","updated":"2027-01-02T11:03:32.192185497Z","state":"done","rules":{"level":2,"report":true,"readers":2,"fix":"code","checker":"You have covered correctness, security, performance and completeness, and dropped any worry that you cannot back with evidence."},"no_audit":true,"follow_up":"T5","branch":"main","base":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","candidate":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","last_seat":"checker","round":0,"reviews":[{"seat":"checker","candidate":"d4aad47599c2b193a0fdac23e71377ab1c856f5c","decision":"reject","summary":"I have read it all.","how_to_verify":"","findings":[{"kind":"defect","file":"a.txt","line":1,"text":"It leaks.","evidence":"I read it.","severity":"high","id":"F1"}],"round":0,"time":"2027-01-02T11:03:32.175105978Z","role":"checker","harness":"script"}],"serial":3}');
INSERT INTO "tasks" VALUES(5,'3dc79171-a0f8-5d06-a1c9-abe8c091dc6f',1,'(rig)','{"id":"T5","title":"Fix what T4 found: Look","state":"triage","stage":"write","rank":5,"template":"code","priority":0,"parent":"","children":[],"held":false,"skipped":["plan"],"level":2,"seat":"","last_seat":"planner","round":0,"candidate":"","after":[],"created":"2027-01-02T11:03:32.189552449Z","updated":"2027-01-02T11:03:32.424172928Z"}','{"id":"T5","uuid":"3dc79171-a0f8-5d06-a1c9-abe8c091dc6f","title":"Fix what T4 found: Look","level":2,"template":"code","added_by":"(rig)","created":"2027-01-02T11:03:32.189552449Z","updated":"2027-01-02T11:03:32.424172928Z","state":"triage","rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"no_audit":true,"asking":{"id":0,"need":"question","seat":"planner","text":"Which zone?","question":"Which zone?","to_owner":true},"lead_asked":1,"branch":"main","last_seat":"planner","round":0,"open":[{"id":4,"kind":"question","round":0}],"serial":4}');
INSERT INTO "tasks" VALUES(6,'3da5a674-6655-4b5f-a8ba-7bc09c3da023',1,'','{"id":"T6","title":"Later","state":"queued","stage":"write","rank":6,"template":"code","priority":0,"parent":"","children":[],"held":false,"skipped":["plan"],"level":1,"seat":"","last_seat":"","round":0,"candidate":"","after":["T5"],"created":"2027-01-02T11:03:32.402981102Z","updated":"2027-01-02T11:03:32.402981102Z"}','{"id":"T6","uuid":"3da5a674-6655-4b5f-a8ba-7bc09c3da023","title":"Later","level":1,"template":"code","after":["T5"],"created":"2027-01-02T11:03:32.402981102Z","updated":"2027-01-02T11:03:32.402981102Z","state":"queued","rules":{"level":2,"owner":"New interfaces follow those that the project already has.","checker":"You have compared new interfaces with those that the project already has."},"branch":"main","round":0,"open":[{"id":1,"kind":"implement","round":0}],"serial":1}');
CREATE TABLE usage (
  task   INTEGER NOT NULL,
  seat   TEXT NOT NULL,
  input  INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  output INTEGER NOT NULL,
  PRIMARY KEY (task, seat)
) STRICT, WITHOUT ROWID;
INSERT INTO "usage" VALUES(2,'owner',1200,300,45);
CREATE INDEX tasks_active ON tasks (id) WHERE active = 1;
CREATE INDEX messages_unsent ON messages (seat, id) WHERE state IN ('queued', 'sending');
CREATE INDEX messages_task ON messages (task, assignment) WHERE task > 0;
CREATE INDEX messages_created ON messages (created);
CREATE INDEX log_task ON log (task, seq) WHERE task > 0;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',18);
INSERT INTO "sqlite_sequence" VALUES('inbox',1);
COMMIT;
PRAGMA user_version = 2;
