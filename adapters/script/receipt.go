package script

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"rig/proc"
	"rig/rig"
)

// receiptVar names the file that holds the id of the last message printed in a seat.
const receiptVar = "RIG_RECEIPT"

// Print is how `rig seat next` hands a message over. It leaves a receipt in the very next system call, so that
// the message is not printed again whatever else dies. Only SIGKILL between the two can still bring a repeat.
func Print(out io.Writer, env proc.Env, m rig.Message) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(m); err != nil {
		return err
	}
	receipt, err := os.OpenFile(cmp.Or(env.Get(receiptVar), os.DevNull), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer receipt.Close()
	id := fmt.Appendf(nil, "%020d", m.ID) // of one width, so that it replaces the last in one write
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	if _, err := line.WriteTo(out); err != nil {
		return err
	}
	_, _ = receipt.Write(id) // it is printed, and the daemon is told so too
	return nil
}

func (s *session) receiptPath() string { return filepath.Join(s.launch.Files, "receipt") }

// collect takes in a receipt that no daemon was told of.
func (s *session) collect() {
	text, _ := os.ReadFile(s.receiptPath())
	if id, err := strconv.ParseInt(string(text), 10, 64); err == nil && id != s.took {
		s.took = id
		s.host.Received(id)
	}
}
