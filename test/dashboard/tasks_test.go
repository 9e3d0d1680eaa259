package dashboard

import (
	"slices"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestATaskIsWrittenReviewedCommentedOnAndLandedByKeys(t *testing.T) {
	t.Parallel()
	u, owner, checker := puppets(t, `checks: ["echo the check speaks; ! grep -q wrong a.txt"]`)
	w := dashboard(t, u)
	w.see("Press n to write the first task")

	w.press("n")
	w.see("New task")
	w.write("Shout the second line")
	w.press("C-j")
	w.write("Leave the others.")
	w.see("Leave the others.")
	w.press("Escape")
	w.lose("New task")
	w.fill("n", "New task", " Thanks.")
	if brief := owner.Next(rig.KindImplement); !strings.Contains(brief.Text, "Shout the second line\nLeave the others. Thanks.") {
		t.Fatalf("the brief lacks the text, or the draft that esc kept:\n%s", brief.Text)
	}
	w.see("▸T1 -▶···", "1 moving", "▶ working")

	owner.Submit("echo wrong >> a.txt")
	owner.Next(rig.KindFix)
	w.see("✗ echo the check speaks", "the check speaks")
	owner.Submit(`printf 'ONE\nTWO\nthree\n' > a.txt; echo new > b.txt`)
	first := checker.Next(rig.KindReview).Candidate
	w.see("▸T1 -●●▶·", "checker is reviewing", rig.Short(first))
	checker.Do(user.Call("verdict", `{"candidate": "`+first+`", "decision": "reject", "summary": "Too loud.",
		"findings": [{"kind": "defect", "file": "a.txt", "line": 1, "text": "The first line was to stay.", "evidence": "It reads ONE."}]}`))
	owner.Next(rig.KindFix)

	w.press("2")
	w.see("checker rejects", "It reads ONE.", "Earlier rounds", "round 0")
	w.press("3")
	rows := strings.Split(w.see("+ONE", "└ defect The first line was to stay."), "\n")
	if at := slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, "1 +ONE") }); !strings.Contains(rows[at+1], "└ defect") {
		t.Fatalf("the finding is not under its line:\n%s", strings.Join(rows, "\n"))
	}

	// A newer candidate must not slip in under the reader, nor land in the place of the one on screen.
	owner.Submit(`printf 'one\nTWO\nthree\n' > a.txt`)
	second := checker.Next(rig.KindReview).Candidate
	checker.Do(user.Approval(second))
	w.see("1 ready", "newer: u loads it", "+ONE")
	w.press("L")
	w.see("has a newer candidate than the one on screen")
	w.press("u")
	w.lose("+ONE")
	w.press("p")
	w.see("since "+rig.Short(first), "-ONE", "+one")
	w.lose("b.txt")
	w.press("p")
	w.see("b.txt")

	w.press("]")
	w.see("file 2 of 2")
	w.mouse(leftButton, "+new")
	w.see("▸    1 +new")
	w.fill("c", "Comment on b.txt:1", "Why this file?")
	w.press("[", "[")
	w.see("file 1 of 2")
	w.fill("c", "Comment on a.txt", "Good.")
	w.see("└ you Why this file?", "2 comments")
	w.confirm("S", "Send 2 comments on T1?")
	if brief := owner.Next(rig.KindFix); !strings.Contains(brief.Text, "b.txt:1\n> new\nWhy this file?\n\na.txt\nGood.") {
		t.Fatalf("the comments did not come as one revision:\n%s", brief.Text)
	}
	owner.Submit("rm b.txt")
	third := checker.Next(rig.KindReview).Candidate
	checker.Do(user.Approval(third))

	w.press("Escape")
	w.see("▸T1 -●●●◆", "T1 is ready", "━ Queue")
	w.press("L")
	w.see("Land T1, the commit " + rig.Short(third))
	w.press("n")
	w.lose("Land T1")
	if state := u.Task("T1").State; state != rig.Ready {
		t.Fatalf("a no left the task %s", state)
	}
	w.confirm("L", "Land T1")
	w.see("T1 landed on main", "1 landed", "▸T1 -●●●●")
	if tip := u.Git("rev-parse", "main"); tip != third {
		t.Fatalf("main is at %s, not at %s", tip, third)
	}
	w.press("5")
	w.see("check failed", "rejected", "revised", "landed")
	w.press("q")
	w.see("back at the shell: 0")
}

func TestTheQueueIsReorderedSearchedCancelledAndRetried(t *testing.T) {
	t.Parallel()
	u, owner, _ := puppets(t, "")
	u.Write(u.Home+"/editor", "#!/bin/sh\nprintf 'Written in the editor\\r\\n\\r\\nwith\\ta tab' > \"$1\"\n")
	for _, text := range []string{"Apples", "Bananas", "Cherries"} {
		u.Rig("send", text)
	}
	owner.Next(rig.KindImplement)
	w := openWindow(t, u, "window", 80, 24, `EDITOR="$HOME/editor" rig tui`)
	w.see("▸T1", "2 queued")

	w.press("N")
	w.see("▸T4")
	if text := u.Task("T4").Text; text != "Written in the editor\n\nwith\ta tab" {
		t.Fatalf("the editor's text became %q", text)
	}
	w.press("K")
	w.see("Queue 3 of 4")
	w.press("K")
	w.see("Queue 2 of 4")
	w.press("J")
	w.see("Queue 3 of 4")
	u.Rig("queue", "move", "T3", "top")
	w.see("Queue 4 of 4", "▸T4")

	w.press("/")
	w.see("Search")
	w.write("APPL")
	w.see("Queue /APPL 1 of 1", "▸T1")
	w.press("Enter")
	w.lose("━ Search")
	w.confirm("x", "Cancel T1?")
	if next := owner.Next(rig.KindImplement); next.Task != 3 {
		t.Fatalf("%s started, not the task that was moved to the top", next.Task)
	}
	w.press("Escape")
	w.see("of 4")
	w.press("f", "f", "f")
	w.see("Queue finished 1 of 1", "▸T1 -x··· cancelled")
	w.press("r")
	w.see("No task matches", "T1 goes on")
	w.press("Escape")
	w.mouse(leftButton, "Bananas")
	w.see("▸T2")
	w.fill("v", "Revise T2", "Ripe ones.")
	u.Await("the revision", func() bool { return len(u.Task("T2").Notes) == 1 })

	w.press("K", "K", "K", "g", "K")
	w.see("is not waiting in the queue")
	w.press("?")
	w.see("Write a task in $EDITOR", "plan, write, check, review, land")
	w.press("G")
	w.see("Leave; the team keeps working")
}

func TestWhatNeedsTheUserIsAnnouncedAndAnswered(t *testing.T) {
	t.Parallel()
	u, owner, checker := puppets(t, `notify: 'printf "%s|%s|%s\n" "$RIG_EVENT" "$RIG_TASK" "$RIG_TEXT" >> "$HOME/told"'`)
	u.Write(u.Home+"/told", "")
	w := dashboard(t, u)
	w.tmux("set-hook", "-g", "alert-bell", "set-option -g @rang yes")
	u.Rig("send", "Ask first \x1b]0;owned\a\x1b[2J界🙂")
	owner.Next(rig.KindImplement)
	owner.Do(user.Call("ask", `{"question": "Tabs or $(touch pwned) #(touch pwned) spaces? \u001b[31m"}`))

	w.see("! 1 NEEDS YOU", "▸T1 -!···", "Tabs or $(touch pwned)", "␛[31m", "␛]0;owned")
	statusLeft := func() string { return u.Tmux("show-options", "-v", "-t", u.Pane("checker"), "status-left") }
	u.Await("the mark, the bell and the command", func() bool {
		return strings.Contains(statusLeft(), "! 1 for you") && w.tmux("display-message", "-p", "-t", w.target(), "#{@rang}#{window_bell_flag}") != "0" &&
			strings.Contains(u.Read(u.Home+"/told"), "needs_you|T1|T1 needs you: Tabs or $(touch pwned)")
	})
	if title := w.tmux("display-message", "-p", "-t", w.target(), "#{pane_title}"); title == "owned" || u.Git("status", "--porcelain") != "" {
		t.Fatalf("text acted: the title is %q, and the checkout has %q", title, u.Git("status", "--porcelain"))
	}

	w.mouse(leftButton, "NEEDS YOU")
	w.see("▸I1 T1 owner question:", "a answer")
	w.fill("Enter", "Answer I1", "Spaces.")
	if brief := owner.Next(rig.KindImplement); !strings.Contains(brief.Text, "Answer: Spaces.") {
		t.Fatalf("the answer is not in the brief:\n%s", brief.Text)
	}
	w.see("Nothing needs you")
	owner.Submit("echo more >> a.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	u.Await("word that it is ready", func() bool {
		return strings.Contains(u.Read(u.Home+"/told"), "ready|T1|T1 is ready") && strings.Contains(statusLeft(), "rig + 1 ready")
	})
	w.press("Escape")
	w.see("unchecked")
	if told := strings.Count(u.Read(u.Home+"/told"), "\n"); told != 2 {
		t.Fatalf("the command ran %d times for two events", told)
	}
}

func TestATaskThatWaitsForAnothersCheckSaysSo(t *testing.T) {
	u, owner, _ := puppets(t, "checks: ['test ! -f hang || sleep 987']")
	u.Rig("send", "Hang")
	owner.Next(rig.KindImplement)
	owner.Submit("touch hang")
	w := dashboard(t, u)
	w.see("▶ test ! -f hang")
	u.Write("rig.yaml", strings.Replace(u.Read("rig.yaml"), "seats:\n", "seats:\n  other: {role: owner, harness: script, command: "+u.Script("other", user.Writer)+"}\n", 1))
	u.Rig("up", "-d")
	u.Rig("send", "Wait")
	w.see("T2 -●=··")
	w.press("j")
	w.see("It waits for T1", "check_jobs")
	u.Rig("cancel", "T1")
	w.lose("check_jobs")
}
