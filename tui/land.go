package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

func land(m *model, task rig.Summary) tea.Cmd { return landAs(m, task, rig.Ready) }

func force(m *model, task rig.Summary) tea.Cmd { return landAs(m, task, rig.NeedsYou) }

// landAs names the commit that is on screen, so that the daemon refuses if there is a newer one by then.
func landAs(m *model, task rig.Summary, state rig.State) tea.Cmd {
	params := api.LandParams{Task: task.ID, Candidate: task.Candidate, Force: state != rig.Ready}
	switch {
	case task.State != state && params.Force:
		return m.tell("", fmt.Errorf("%s is %s. Only a task that has come to you can be forced.", task.ID, spaced(task.State)))
	case task.State != state:
		return m.tell("", fmt.Errorf("%s is %s, not ready to land.", task.ID, spaced(task.State)))
	case m.diff.outdated(m):
		return m.tell("", fmt.Errorf("%s has a newer candidate than the one on screen. Press u to see it.", task.ID))
	}
	title, question := fmt.Sprintf("Land %s, the commit %s?", task.ID, rig.Short(task.Candidate)), task.Title
	if len(task.Children) > 0 {
		title = fmt.Sprintf("Land the parts of %s: %s?", task.ID, rig.List(task.Children))
	}
	if params.Force {
		question += "\nIt lacks an approval, and may have failed its checks. This goes on record as your override."
	}
	if n := len(m.diff.comments[task.ID]); n > 0 {
		question += fmt.Sprintf("\nYou have %s on it that will not be sent.", rig.Count(n, "comment"))
	}
	if task.Step == "" {
		return m.confirm(title, question, landing(params))
	}
	return call(m, api.Show, task.ID, func(m *model, info api.TaskInfo, err error) tea.Cmd {
		switch manual := info.Manual(); {
		case err != nil:
			return m.tell("", err)
		case m.dialog != nil || m.terminal != nil:
			return nil // they have moved on, and the next y that they type is no answer to this
		case len(manual) > 0:
			checked := params
			checked.Checked = true
			question += fmt.Sprintf("\n%s leaves these for you to check:\n- %s\nHave you checked these, and is it to land?", task.Step, strings.Join(manual, "\n- "))
			m.confirm(title, question, landing(checked))
			m.dialog.unchecked, m.dialog.unread = landing(params), true
			return nil
		}
		return m.confirm(title, question, landing(params))
	})
}

func landing(params api.LandParams) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		return tea.Batch(m.tell(params.Task.String()+" is landing…", nil), call(m, api.Land, params, func(m *model, info api.TaskInfo, err error) tea.Cmd {
			if err != nil {
				return m.tell("", err)
			}
			return m.tell(info.Landing())
		}))
	}
}
