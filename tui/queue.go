package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

// group is a section of the queue, in the order in which they are shown.
type group int

const (
	groupStuck group = iota
	groupReady
	groupMoving
	groupQueued
	groupFinished
	groups
)

func groupOf(state rig.State) group {
	switch {
	case state.Finished():
		return groupFinished
	case state == rig.NeedsYou:
		return groupStuck
	case state == rig.Ready:
		return groupReady
	case state == rig.Queued:
		return groupQueued
	}
	return groupMoving
}

// filters are the views of the queue that one key steps through.
var filters = []struct {
	name     string
	from, to group
}{{"", groupStuck, groupFinished}, {"unfinished", groupStuck, groupQueued}, {"for you", groupStuck, groupReady}, {"finished", groupFinished, groupFinished}}

type queuePane struct {
	cursor
	tasks  map[rig.TaskID]*rig.Summary
	all    []*rig.Summary // in order
	shown  []*rig.Summary
	count  [groups]int
	filter int
	search string
	// chosen is the task under the cursor, which the cursor follows when the order changes.
	chosen rig.TaskID
	// expected is a task just written, which the cursor goes to when it arrives.
	expected rig.TaskID
	// history says that the older finished tasks have been asked for.
	history bool
	toEnd   bool // the last move wanted to go further than there were rows
}

// take merges tasks in, and reports whether one has just become ready.
func (q *queuePane) take(tasks []rig.Summary) (ready bool) {
	if len(tasks) == 0 {
		return false
	}
	if q.tasks == nil {
		q.tasks = map[rig.TaskID]*rig.Summary{}
	}
	for i := range tasks {
		task := &tasks[i]
		known, ok := q.tasks[task.ID]
		ready = ready || task.State == rig.Ready && (!ok || known.State != rig.Ready)
		if !ok {
			known = new(*task) // its own, or the whole of each update would stay in memory
			q.tasks[task.ID], q.all = known, append(q.all, known)
		} else if !task.Updated.Before(known.Updated) {
			*known = *task
		}
	}
	slices.SortFunc(q.all, func(a, b *rig.Summary) int {
		if order := cmp.Compare(groupOf(a.State), groupOf(b.State)); order != 0 || !a.State.Finished() {
			return cmp.Or(order, a.Sooner(*b))
		}
		return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(b.ID, a.ID))
	})
	q.count = [groups]int{}
	for _, task := range q.all {
		q.count[groupOf(task.State)]++
	}
	q.sift()
	q.expect(q.expected)
	return ready
}

// sift applies the filter and the search.
func (q *queuePane) sift() {
	filter, words := filters[q.filter], strings.Fields(strings.ToLower(q.search))
	q.shown = q.shown[:0]
	for _, task := range q.all {
		if group := groupOf(task.State); group >= filter.from && group <= filter.to && matches(task, words) {
			q.shown = append(q.shown, task)
		}
	}
	if i := slices.IndexFunc(q.shown, func(t *rig.Summary) bool { return t.ID == q.chosen }); i >= 0 {
		q.at = i
	}
	q.moveTo(q.at)
}

func matches(task *rig.Summary, words []string) bool {
	if len(words) == 0 {
		return true
	}
	title := strings.ToLower(task.Title)
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(title, word) && word != string(task.State) && word != task.LastSeat && word != task.Template &&
			(word[0] != 't' || !strings.EqualFold(word, task.ID.String()) && !strings.EqualFold(word, task.Parent.String()))
	})
}

func (q *queuePane) moveTo(row int) {
	if q.at, q.chosen = clamp(row, len(q.shown)), 0; len(q.shown) > 0 {
		q.chosen = q.shown[q.at].ID
	}
}

// choose puts the cursor on a task, dropping a filter that hides it.
func (q *queuePane) choose(id rig.TaskID) {
	if _, known := q.tasks[id]; known && id != q.chosen {
		if q.chosen = id; !slices.ContainsFunc(q.shown, func(t *rig.Summary) bool { return t.ID == id }) {
			q.filter, q.search = 0, ""
		}
		q.sift()
	}
}

func (q *queuePane) expect(id rig.TaskID) {
	if q.expected = id; q.tasks[id] != nil {
		q.expected = 0
		q.choose(id)
	}
}

func (q *queuePane) task() (rig.Summary, bool) {
	if task, ok := q.tasks[q.chosen]; ok {
		return *task, true
	}
	return rig.Summary{}, false
}

// start is the index in all at which a group begins.
func (q *queuePane) start(g group) (index int) {
	for _, n := range q.count[:g] {
		index += n
	}
	return index
}

func (q *queuePane) first(g group) (rig.Summary, bool) {
	if q.count[g] == 0 {
		return rig.Summary{}, false
	}
	return *q.all[q.start(g)], true
}

func (q *queuePane) landedSince(since time.Time) (n int) {
	for _, task := range q.all[q.start(groupFinished):] {
		if task.Updated.Before(since) {
			break
		}
		if task.State == rig.Landed && len(task.Children) == 0 {
			n++
		}
	}
	return n
}

// feed fetches the older finished tasks the first time that the person may be looking for one.
func (q *queuePane) feed(m *model) tea.Cmd {
	if q.history || q.count[groupFinished] < api.RecentTasks || q.search == "" && q.at < len(q.shown)-1 && filters[q.filter].from != groupFinished {
		return nil
	}
	q.history = true
	return call(m, api.Tasks, api.TasksParams{All: true}, func(m *model, tasks []rig.Summary, err error) tea.Cmd {
		atEnd := q.toEnd && q.at == len(q.shown)-1
		if q.take(tasks); atEnd {
			q.moveTo(len(q.shown))
		}
		return m.tell("", err)
	})
}

func (q *queuePane) move(m *model, rows int) tea.Cmd {
	q.toEnd = rows > len(q.shown)
	q.moveTo(q.at + rows)
	m.seats.pinned = ""
	return nil
}

func (q *queuePane) click(m *model, _, row int) {
	if row += q.top - 1; row >= q.top && row < len(q.shown) { // less the heading
		q.move(m, row-q.at)
	}
}

func (q *queuePane) draw(m *model, width, height int) (string, []string) {
	title := bold("Queue")
	if name := filters[q.filter].name; name != "" {
		title += " " + remark(name)
	}
	if q.search != "" {
		title += " " + remark("/"+safe(q.search))
	}
	switch {
	case len(q.shown) > 0:
		title += faint(fmt.Sprintf(" %d of %d", q.at+1, len(q.shown)))
		if !q.history && q.count[groupFinished] >= api.RecentTasks && filters[q.filter].to == groupFinished {
			title += faint("+")
		}
	case len(q.all) > 0:
		return title, hint("No task matches. Press esc to see them all.", width)
	case !m.connected:
		return title, nil
	case !slices.ContainsFunc(m.seats.all, func(s api.SeatInfo) bool { return s.Role == rig.RoleOwner }):
		return title, hint("This rig has no owner, so it takes no tasks. Press m to message a seat.", width)
	default:
		return title, append([]string{" Press " + strong("n") + " to write the first task."},
			hint("The owner writes it, your checks run, the checker reviews it, and you land it with L.", width)...)
	}

	from, to := q.window(len(q.shown), height-1)
	idWidth, seatWidth := len("ID"), len("SEAT")
	for _, task := range q.shown[from:to] {
		idWidth, seatWidth = max(idWidth, len(task.ID.String())), max(seatWidth, min(len(task.Seat), 12))
	}
	// A narrow queue does without the state in words: the strip says the same.
	stateWidth := len("implementing ")
	if width < 70 {
		stateWidth = 0
	}
	line := func(id, strip, state, title, seat, round, age string) string {
		return spread(fit(id, idWidth)+" "+strip+" "+fitWith(state, stateWidth, "")+title,
			" "+fit(seat, seatWidth)+" "+fit(round, 2)+" "+fit(age, 4), width-1)
	}
	rows := []string{" " + faint(line("ID", "PWCRL", "STATE", "TASK", "SEAT", "R", "AGE"))}
	for i, task := range q.shown[from:to] {
		style, text, round, since := stateStyle(task.State), plain, "", task.Created
		if task.State.Finished() {
			text, since = faint, task.Updated
		}
		state := spaced(task.State)
		if task.Held {
			state, style = "held", remark
		} else if task.Waiting != "" {
			state, style = "waiting", remark
		}
		if task.Round > 0 {
			round = fmt.Sprint(task.Round)
		}
		row := line(text(task.ID.String()), strip(*task), style(state), faint(family(task))+text(safe(task.Title)), task.Seat, round, faint(age(m.now.Sub(since))))
		rows = append(rows, mark(row, width, from+i == q.at, m.focus == q))
	}
	return title, rows
}

// family says how a task stands to others.
func family(task *rig.Summary) string {
	switch {
	case len(task.Children) > 0:
		return rig.Count(len(task.Children), "part") + ": "
	case task.Parent != 0:
		return task.Parent.String() + "/ "
	}
	return ""
}

func stateStyle(state rig.State) paint {
	if state == rig.Landed || state == rig.Done {
		return good
	}
	return [groups]paint{urgent, success, active, plain, faint}[groupOf(state)]
}

// strip draws a task's stages, one character each; help.go has the legend.
func strip(task rig.Summary) string {
	now := slices.Index(rig.Stages, task.Stage)
	var out strings.Builder
	for i, stage := range rig.Stages {
		switch {
		case slices.Contains(task.Skipped, stage):
			out.WriteString(faint("-"))
		case i < now || task.State == rig.Landed || task.State == rig.Done:
			out.WriteString(good("●"))
		case i > now:
			out.WriteString(faint("·"))
		case task.Held || task.Waiting != "":
			out.WriteString(remark("="))
		default:
			out.WriteString(stateStyle(task.State)([groups]string{"!", "◆", "▶", "○", "x"}[groupOf(task.State)]))
		}
	}
	return out.String()
}
