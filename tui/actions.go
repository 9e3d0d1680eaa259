package tui

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/google/uuid"

	"rig/rig"
	"rig/rig/api"
)

// ask opens a dialog whose text becomes the parameters of a call.
func ask[P, R any](m *model, title, context string, method api.Method[P, R], params func(text string) P, done func(*model, R) string) tea.Cmd {
	d := &dialog{title: title, context: context}
	d.submit = func(m *model, text string) tea.Cmd {
		return call(m, method, params(text), func(m *model, result R, err error) tea.Cmd {
			if err != nil {
				return d.sent(m, "", err)
			}
			return d.sent(m, done(m, result), nil)
		})
	}
	return m.open(d)
}

// do makes a call, and says so.
func do[P, R any](m *model, method api.Method[P, R], params P, done string) tea.Cmd {
	return call(m, method, params, func(m *model, _ R, err error) tea.Cmd { return m.tell(done, err) })
}

func (m *model) confirm(title, question string, yes func(*model) tea.Cmd) tea.Cmd {
	return m.open(&dialog{title: title, context: question, confirm: true, submit: func(m *model, _ string) tea.Cmd { return yes(m) }})
}

// onTask makes an action on the chosen task.
func onTask(act func(*model, rig.Summary) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if item, _ := m.inbox.chosen(m); m.focus == &m.inbox && item.Task != m.queue.chosen {
			return m.tell("", errors.New("No task is chosen: the inbox shows none. Press esc for the queue."))
		}
		if inProject(m) {
			step, _ := m.project.chosen()
			if task := stepTasks(m)[step.ID]; task != nil {
				return act(m, *task)
			}
			return m.tell("", errors.New("No task is chosen: this STEP has none. Press esc for the queue."))
		}
		if task, ok := m.queue.task(); ok {
			return act(m, task)
		}
		return m.tell("", errors.New("No task is chosen. Press n to write one."))
	}
}

// onSeat makes an action on the chosen seat.
func onSeat(act func(*model, api.SeatInfo) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if seat, ok := m.seats.chosen(m); ok {
			return act(m, seat)
		}
		return nil
	}
}

func newTask(m *model) tea.Cmd {
	return ask(m, "New task", `Say what should be true when it is done. It may open with a template or a level, as in "bugfix: " or "L3: ".`, api.Add,
		func(text string) api.AddParams {
			return api.AddParams{Key: uuid.NewString(), NewTask: api.NewTask{Text: text}}
		},
		func(m *model, added api.Added) string {
			m.queue.expect(added.ID)
			m.seats.pinned = ""
			return added.ID.String() + " is queued."
		})
}

func newTaskInEditor(m *model) tea.Cmd {
	newTask(m)
	return m.dialog.edit(m)
}

func message(m *model, seat api.SeatInfo) tea.Cmd {
	return ask(m, "Message to "+seat.Seat, "", api.Tell,
		func(text string) api.TellParams {
			return api.TellParams{Key: uuid.NewString(), Seat: seat.Seat, Text: text}
		},
		func(_ *model, told api.Told) string { return "Message " + told.String() + "." })
}

func revise(m *model, task rig.Summary) tea.Cmd {
	return ask(m, "Revise "+task.ID.String(), "What should change? It goes back to an owner, and is checked and reviewed anew.", api.Revise,
		func(text string) api.TextParams { return api.TextParams{Task: task.ID, Text: text} },
		func(*model, rig.Summary) string { return task.ID.String() + " goes back to an owner." })
}

func sendComments(m *model, task rig.Summary) tea.Cmd {
	count := len(m.diff.comments[task.ID])
	if count == 0 {
		return m.tell("", errors.New("There are no comments to send. In the diff, c comments on a line."))
	}
	return m.confirm(fmt.Sprintf("Send %s on %s?", rig.Count(count, "comment"), task.ID),
		"They go to an owner as one revision, and the result is checked and reviewed anew.", func(m *model) tea.Cmd {
			return call(m, api.Revise, api.TextParams{Task: task.ID, Text: m.diff.revision(task.ID)}, func(m *model, _ rig.Summary, err error) tea.Cmd {
				if err == nil {
					delete(m.diff.comments, task.ID)
				}
				return m.tell(task.ID.String()+" goes back to an owner with your comments.", err)
			})
		})
}

func answer(m *model) tea.Cmd {
	item, ok := m.inbox.chosen(m)
	switch {
	case !ok:
		return m.tell("Nothing needs you.", nil)
	case item.Kind == rig.NeedInput:
		return m.typeInto(item.Seat)
	case !item.Kind.Answerable():
		m.show(&m.inbox, true)
		return m.tell("", errors.New("This one needs something done, not an answer."))
	}
	title := "Answer " + item.ID
	if item.Kind == rig.NeedPermission {
		title += ": yes, always, no, or why not"
	}
	return ask(m, title, subject(item)+" "+item.Text, api.Answer,
		func(text string) api.AnswerParams { return api.AnswerParams{Item: item.ID, Text: text} },
		func(_ *model, answered api.Answered) string { return answered.String() })
}

func cancel(m *model, task rig.Summary) tea.Cmd {
	return m.confirm("Cancel "+task.ID.String()+"?", task.Title+"\nIts seats stop. The work so far is kept, and r brings the task back.", func(m *model) tea.Cmd {
		return do(m, api.Cancel, task.ID, task.ID.String()+" is cancelled.")
	})
}

func retry(m *model, task rig.Summary) tea.Cmd {
	return do(m, api.Retry, task.ID, task.ID.String()+" goes on.")
}

func reorder(to rig.Direction) func(*model) tea.Cmd {
	return onTask(func(m *model, task rig.Summary) tea.Cmd {
		return do(m, api.Move, api.MoveParams{Task: task.ID, To: to}, "")
	})
}

func interrupt(m *model, seat api.SeatInfo) tea.Cmd {
	return m.confirm("Interrupt "+seat.Seat+"?", "Its turn ends at once. Its edits stay, and its task waits until you message it or press r.", func(m *model) tea.Cmd {
		return do(m, api.Interrupt, seat.Seat, seat.Seat+" is interrupted.")
	})
}

func restart(m *model, seat api.SeatInfo) tea.Cmd {
	return m.confirm("Restart "+seat.Seat+"?", "What it is running ends, and a draft in it is lost. Its conversation, edits and task are kept.", func(m *model) tea.Cmd {
		return do(m, api.Restart, seat.Seat, seat.Seat+" is restarting.")
	})
}

func visit(m *model, seat api.SeatInfo) tea.Cmd {
	ctx, options := m.ctx, m.Options
	return fetch(m, func() (*exec.Cmd, error) {
		session, err := api.Locate.Call(ctx, options.Client, seat.Seat)
		if err != nil {
			return nil, err
		}
		return options.Visit(ctx, session)
	}, func(m *model, client *exec.Cmd, err error) tea.Cmd {
		if client == nil {
			return m.tell("", err)
		}
		return tea.ExecProcess(client, func(err error) tea.Msg {
			return change(func(m *model) tea.Cmd { return m.tell("", err) })
		})
	})
}

func search(m *model) tea.Cmd {
	m.focus, m.zoomed = &m.queue, false
	m.drafts["Search"] = m.queue.search
	return m.open(&dialog{title: "Search", live: true, submit: func(m *model, text string) tea.Cmd {
		m.queue.search = text
		m.queue.sift()
		return nil
	}})
}

func quit(m *model) tea.Cmd {
	if m.Leave != nil {
		ctx, leave := m.ctx, m.Leave
		return fetch(m, func() (string, error) { return "", leave(ctx) }, (*model).tell)
	}
	for task, comments := range m.diff.comments {
		if len(comments) > 0 {
			return m.confirm("Quit?", fmt.Sprintf("Your comments on %s have not been sent, and will be lost.", task), func(*model) tea.Cmd { return tea.Quit })
		}
	}
	for title, draft := range m.drafts {
		if title != "Search" && strings.TrimSpace(draft) != "" {
			return m.confirm("Quit?", fmt.Sprintf("The text that you left under %q has not been sent, and will be lost.", title), func(*model) tea.Cmd { return tea.Quit })
		}
	}
	return tea.Quit
}
