package spec

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rig/rig"
)

// start is what a member is told at its start: that of the rig, its pod and itself, added up.
type start struct{ standing, messages lines }

// startup adds a `startup:` block to those above it. Its files become standing
// instructions, however they were to be delivered, since each task gets a new conversation.
func (m *importer) startup(above start, f field) start {
	s := start{slices.Clip(above.standing), slices.Clip(above.messages)}
	keys := m.take(f, "files actions")
	for _, file := range m.elements(keys["files"]) {
		keys := m.take(file, "path delivery_hint required applies_on")
		switch fresh, _ := m.appliesOn(keys["applies_on"]); {
		case !keys["path"].set():
			m.fail(file.line, `files: this one has no "path"; give it one`)
		case strings.EqualFold(m.text(keys["delivery_hint"], anything), "skill_install"):
			m.leave(file.line, "the skill %.100q is left out: commit it under .agents/skills, where every seat finds it", m.text(keys["path"], anything))
		case !fresh:
			m.leave(file.line, "the file %.100q is left out: rig adds nothing at a restore", m.text(keys["path"], anything))
		default:
			m.addFile(&s, keys["path"])
		}
	}
	for _, action := range m.elements(keys["actions"]) {
		keys := m.take(action, "type value idempotent phase applies_on")
		kind, text := strings.ToLower(m.text(keys["type"], anything)), m.text(keys["value"], anything)
		fresh, restore := m.appliesOn(keys["applies_on"])
		text, err := rig.CleanText("text", text)
		switch {
		case kind != "send_text" || err != nil:
			m.leave(action.line, "the action %.30q with %.60q is left out: rig only sends text", kind, text)
		case !fresh:
			m.leave(action.line, "the text %.60q is left out: rig sends nothing at a restore", text)
		case m.room(s, action.line, text):
			if s.messages = append(s.messages, text); restore {
				m.leave(action.line, "the text %.60q is sent at a fresh start, but not again at a restore", text)
			}
		}
	}
	return s
}

func (m *importer) appliesOn(f field) (fresh, restore bool) {
	when := strings.Fields(strings.ToLower(strings.Join(m.list(f, anything), " ")))
	return len(when) == 0 || slices.Contains(when, "fresh_start"), len(when) == 0 || slices.Contains(when, "restore")
}

// room reports whether a member can be given one more text.
func (m *importer) room(s start, line int, text string) bool {
	if size(s.standing)+size(s.messages)+size([]string{text}) > maxSeatText || m.texts > maxFileSize {
		m.leave(line, "this text is left out: a seat takes %d KB in all, and a rig %d KB", maxSeatText>>10, maxFileSize>>10)
		return false
	}
	m.texts += len(text)
	return true
}

// addFile makes a file of the spec's folder a standing instruction.
func (m *importer) addFile(s *start, f field) {
	name := m.text(f, anything)
	if name == "" {
		return
	}
	text, err := m.read(path.Clean(name))
	if err != nil {
		m.leave(f.line, "the file %.100q is left out. %v", name, err)
	} else if m.room(*s, f.line, text) {
		s.standing = append(s.standing, text)
	}
}

func (m *importer) read(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", errors.New("It is outside the spec's folder.")
	}
	switch info, err := fs.Stat(m.Files, name); {
	case errors.Is(err, fs.ErrNotExist):
		return "", errors.New("It is missing.")
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("It is not a plain file.")
	case info.Size() > 2*maxSeatText: // UTF-16 takes twice the room
		return "", errors.New("It is too long for a seat's instructions.")
	}
	data, err := fs.ReadFile(m.Files, name)
	if err != nil {
		return "", err
	}
	return rig.CleanText("file", string(asUTF8(data)))
}
