package tui

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"rig/rig"
)

const (
	textRows = 5
	// maxTyped is what the text box handles without lag. Longer text goes through the editor or `rig send --file`.
	maxTyped = 32 << 10
)

// The text box would turn a tab into spaces, so it holds a sign in its place.
const tabSign = "⇥"

// otherRows is how much of the screen a dialog leaves for all but its context.
const otherRows = 12

var showTabs = strings.NewReplacer("\t", tabSign, "\r\n", "\n")

// dialog asks for text, or for a yes, at the bottom of the screen.
type dialog struct {
	title   string
	context string // shown above the text, or as the question
	submit  func(m *model, text string) tea.Cmd
	// confirm asks for a yes and takes no text.
	confirm bool
	// unchecked, if set, makes the yes a word that the person has checked all of the context, and goes ahead without that word.
	unchecked func(*model) tea.Cmd
	scroll
	unread bool // the end of the context has not been on screen
	// live makes it a single line that is submitted as it is typed.
	live    bool
	emptyOK bool
	problem string
	text    string // as it was sent
	area    textarea.Model
}

// open shows a dialog, with the text that was left in it last time.
func (m *model) open(d *dialog) tea.Cmd {
	m.dialog = d
	if d.confirm {
		return nil
	}
	d.area = textarea.New()
	d.area.ShowLineNumbers, d.area.MaxHeight, d.area.MaxWidth = false, 0, 0
	d.area.SetPromptFunc(len(" > "), func(row textarea.PromptInfo) string {
		if row.LineNumber == 0 {
			return strong(" › ")
		}
		return "   "
	})
	d.area.KeyMap.InsertNewline.SetKeys("ctrl+j", "alt+enter", "shift+enter")
	d.area.KeyMap.Paste.Unbind() // the terminal pastes; the box knows of no clipboard program
	d.area.SetStyles(textarea.Styles{})
	d.area.SetVirtualCursor(false)
	d.size(m)
	if draft := m.drafts[d.title]; len(draft) > maxTyped {
		d.problem = "The draft is too long for this box: ctrl+g opens it in your editor."
	} else {
		d.area.SetValue(showTabs.Replace(draft))
	}
	return d.area.Focus()
}

func (d *dialog) size(m *model) {
	height := min(textRows, m.height/4)
	if d.live {
		height = 1
	}
	d.area.SetWidth(m.width - borders - 1)
	d.area.SetHeight(height)
}

// keep notes the text, so that neither esc nor a failure loses it.
func (d *dialog) keep(m *model) string {
	if text := strings.ReplaceAll(d.area.Value(), tabSign, "\t"); text != "" || len(m.drafts[d.title]) <= maxTyped {
		m.drafts[d.title] = text
	}
	return strings.TrimSpace(m.drafts[d.title])
}

func (d *dialog) input(m *model, msg tea.Msg) tea.Cmd {
	pressed := ""
	if key, ok := msg.(tea.KeyPressMsg); ok {
		pressed, d.problem = key.String(), ""
	}
	if paste, ok := msg.(tea.PasteMsg); ok && !d.confirm {
		if len(paste.Content) > maxTyped {
			d.problem = "That is too long to paste here. Use ctrl+g for your editor, or `rig send --file`."
			return nil
		}
		msg = tea.PasteMsg{Content: showTabs.Replace(paste.Content)}
	}
	switch cancel := pressed == "esc" || pressed == "ctrl+c"; {
	case d.confirm:
		return d.answer(m, pressed)
	case cancel && d.live:
		m.dialog = nil
		return d.submit(m, "")
	case cancel:
		d.keep(m)
		m.dialog = nil
		return nil
	case pressed == "enter":
		return d.send(m, d.keep(m))
	case pressed == "ctrl+g" && !d.live:
		return d.edit(m)
	}
	var cmd tea.Cmd
	if d.area, cmd = d.area.Update(msg); d.live {
		return tea.Batch(cmd, d.submit(m, d.area.Value()))
	}
	return cmd
}

func (d *dialog) answer(m *model, pressed string) tea.Cmd {
	switch pressed {
	case "y":
		if !d.unread {
			m.dialog = nil
			return d.submit(m, "")
		}
	case "o":
		if d.unchecked != nil {
			m.dialog = nil
			return d.unchecked(m)
		}
	case "n", "q", "esc", "ctrl+c":
		m.dialog = nil
	case "down", "j":
		d.move(m, 1)
	case "up", "k":
		d.move(m, -1)
	case "pgdown", "space":
		d.move(m, questionRows(m)-1)
	case "pgup":
		d.move(m, 1-questionRows(m))
	}
	return nil
}

// questionRows leaves the header, the line under it and the footer.
func questionRows(m *model) int { return m.height - 3 - borders }

func (d *dialog) send(m *model, text string) tea.Cmd {
	if text == "" && !d.emptyOK && !d.live {
		return nil
	}
	m.dialog, d.text = nil, text
	delete(m.drafts, d.title)
	return d.submit(m, text)
}

// edit hands the text to the person's editor, and sends what they save. Text left as it was is not sent.
func (d *dialog) edit(m *model) tea.Cmd {
	before := d.keep(m)
	file, err := os.CreateTemp("", "rig-*.md")
	if err == nil {
		_, err = file.WriteString(before)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		d.problem = err.Error()
		return nil
	}
	return tea.ExecProcess(m.Edit(file.Name()), func(failed error) tea.Msg {
		saved, err := os.ReadFile(file.Name())
		_ = os.Remove(file.Name())
		return change(func(m *model) tea.Cmd {
			if err == nil {
				m.drafts[d.title] = string(saved)
			}
			text := strings.TrimSpace(string(saved))
			if err = errors.Join(failed, err); err == nil && text != "" && text != before {
				return d.send(m, text)
			}
			if err != nil {
				d.problem = "The editor failed (" + err.Error() + "), so nothing was sent. Check $EDITOR."
			}
			return m.open(d)
		})
	})
}

// sent ends a dialog's call: with a notice, or with the dialog open again, its text and the cause in it.
func (d *dialog) sent(m *model, text string, err error) tea.Cmd {
	if err != nil && (m.dialog == nil || m.dialog.title != d.title) {
		m.drafts[d.title] = d.text
	} else if err != nil {
		m.dialog.area.InsertString("\n" + showTabs.Replace(d.text))
	}
	if err == nil || m.dialog != nil {
		return m.tell(text, err)
	}
	d.problem = err.Error()
	return m.open(d)
}

func (d *dialog) keys() string {
	switch {
	case d.unread:
		return key("space", "read on") + "  " + key("n", "no")
	case d.unchecked != nil:
		return key("y", "yes") + "  " + key("n", "no") + "  " + key("o", "land, left open")
	case d.confirm:
		return key("y", "yes") + "  " + key("n", "no")
	case d.live:
		return key("enter", "keep") + "  " + key("esc", "clear")
	}
	return key("enter", "send") + "  " + key("ctrl+j", "new line") + "  " + key("ctrl+g", "editor") + "  " + key("esc", "close, keeping the text")
}

func (d *dialog) draw(m *model) (sheet []string, cursor *tea.Cursor) {
	var rows []string
	width, most := m.width-borders-1, max(m.height-otherRows, 2)
	add := func(text string, style paint) {
		if text != "" {
			lines := block(" ", rig.Ends(text, shownText), width, style)
			if room := max(most-len(rows), 2); len(lines) > room {
				// Nobody should agree to what they have seen only part of.
				lines = append(lines[:room-1], urgent(fmt.Sprintf(" ↓ %d more lines do not fit: see `rig inbox` or `rig show`", len(lines)-room+1)))
			}
			rows = append(rows, lines...)
		}
	}
	if d.confirm {
		question := block(" ", d.context, width, plain)
		rows = d.window(question, questionRows(m))
		d.unread = d.unread && d.offset+len(rows) < len(question)
	} else {
		add(d.context, faint)
		add(d.problem, urgent)
		d.size(m)
		if cursor = d.area.Cursor(); cursor != nil {
			cursor.X, cursor.Y = cursor.X+1, cursor.Y+1+len(rows)
		}
		rows = append(rows, strings.Split(d.area.View(), "\n")...)
	}
	return frame(bold(safe(d.title)), rows, m.width, min(len(rows)+borders, m.height-2), true), cursor
}
