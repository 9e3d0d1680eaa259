package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rig/adapters"
	"rig/rig"
	"rig/rig/api"
	"rig/seats"
)

// allowedPart holds the commands that the user has allowed for good. Its JSON, a list, is a stored format.
const allowedPart = "allowed"

func (d *Daemon) allowed() (commands []string, err error) {
	err = d.store.LoadSeat("", allowedPart, &commands)
	return list(commands), err
}

func (d *Daemon) listAllowed(context.Context, api.Caller, api.None) ([]string, error) {
	return d.allowed()
}

func (d *Daemon) allow(_ context.Context, _ api.Caller, p api.AllowParams) (_ []string, err error) {
	if p.Command, err = rig.CleanText("command", p.Command); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.setAllowed(p); err != nil {
		return nil, err
	}
	return d.allowed()
}

// setAllowed is called under the lock.
func (d *Daemon) setAllowed(p api.AllowParams) error {
	commands, err := d.allowed()
	kind, i := "allowed", slices.Index(commands, p.Command)
	switch {
	case err != nil, i >= 0 && !p.Remove:
		return err
	case i < 0 && p.Remove:
		return errors.New("That command is not among those allowed. `rig allow` lists them.")
	case p.Remove:
		kind, commands = "disallowed", slices.Delete(commands, i, i+1)
	default:
		commands = append(commands, p.Command)
	}
	if err = d.store.SaveSeat("", allowedPart, commands); err == nil {
		d.note(kind, "", p.Command)
	}
	return err
}

// grantAllowed answers the prompts that the user has answered beforehand, under the lock.
func (d *Daemon) grantAllowed() error {
	for _, m := range d.team {
		if prompt := m.Status().Prompt; prompt.Command != "" {
			commands, err := d.allowed()
			if err != nil {
				return err
			}
			// One that fails stays open, and so comes to the inbox.
			if slices.Contains(commands, strings.TrimSpace(prompt.Command)) && d.reply(m, prompt.ID, adapters.Reply{Allow: true}) == nil {
				d.note("permitted", m.spec.Name, "by `rig allow`: "+prompt.Command)
			}
		}
	}
	return nil
}

// reply answers a prompt, under the lock. Words that the answer itself cannot carry follow as a message.
func (d *Daemon) reply(m *member, prompt string, reply adapters.Reply) error {
	session, err := seats.Session[adapters.Prompter](m.Seat, "")
	if err != nil {
		return adapters.ErrSettled
	}
	asked := m.Status().Prompt.Text
	told, err := session.Answer(d.life, prompt, reply)
	if err == nil && !told && reply.Text != "" {
		_, err = d.post("", rig.Message{Seat: m.spec.Name, From: rig.FromUser, Text: fmt.Sprintf("You asked: %s\nThe answer: %s", asked, reply.Text)}, "")
	}
	return err
}

// answerPrompt takes the user's words for a seat's prompt, under the lock. Only a plain yes allows anything.
func (d *Daemon) answerPrompt(seat, id, text string) (outcome string, err error) {
	m, ok := d.team[seat]
	if !ok || m.Status().Prompt.ID != id {
		return "", adapters.ErrSettled
	}
	prompt, reply, word := m.Status().Prompt, adapters.Reply{Text: text}, strings.ToLower(strings.Trim(text, ".!"))
	switch {
	case prompt.Kind == rig.NeedQuestion:
		outcome = "has its answer"
	case word == "always" && prompt.Command == "":
		return "", rig.Invalidf("Only a command in the seat's worktree can be allowed for good. Answer yes or no.")
	case word == "always":
		reply, outcome = adapters.Reply{Allow: true}, "may run it, now and from now on (see `rig allow`)"
		err = d.setAllowed(api.AllowParams{Command: strings.TrimSpace(prompt.Command)})
	case rig.Assents(text):
		reply, outcome = adapters.Reply{Allow: true}, "may do it, this once"
	case slices.Contains([]string{"n", "no", "deny"}, word):
		reply, outcome = adapters.Reply{}, "is refused"
	default:
		outcome = "is refused, with your words as the reason"
	}
	if err == nil {
		err = d.reply(m, id, reply)
	}
	if err == nil {
		d.note("answered", seat, fmt.Sprintf("%s: %s", rig.Title(text), rig.Title(strings.ReplaceAll(prompt.Text, "\n", " "))))
	}
	return seat + " " + outcome + ".", err
}
