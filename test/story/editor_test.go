package story

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"rig/proc"
)

// editorArg makes the test binary the input box of an agent, in a terminal seat.
const editorArg = "editor"

const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

// runEditor adds each prompt to ~/SEAT.prompts as a line of JSON. As with real agents,
// an Enter that is read together with other input is only a new line. The traits are
// slow, suggesting, dialog (one key closes it, and is recorded) and plain (no bracketed paste).
func runEditor(traits []string) {
	log, _ := os.Create(filepath.Join(os.Getenv("HOME"), os.Getenv("RIG_SEAT")+".prompts"))
	record := json.NewEncoder(log)
	_, _ = term.MakeRaw(0)
	if !slices.Contains(traits, "plain") {
		fmt.Print("\x1b[?2004h")
	}
	chunk := make([]byte, 1024)
	if slices.Contains(traits, "dialog") {
		fmt.Print("Run this command?\r\n❯ 1. Yes\r\n  2. No\r\n")
		n, _ := os.Stdin.Read(chunk)
		_ = record.Encode("key " + string(chunk[:n]))
	}
	for {
		fmt.Print("\x1b[H\x1b[2J❯ ")
		if slices.Contains(traits, "suggesting") {
			fmt.Print("\x1b[2mTry \"fix the tests\"\x1b[m\r\x1b[2C")
		}
		draft := ""
		for {
			if slices.Contains(traits, "slow") {
				proc.Pause(context.Background(), 10*time.Millisecond)
			}
			n, err := os.Stdin.Read(chunk)
			if err != nil {
				return
			}
			if string(chunk[:n]) == "\r" && strings.Count(draft, pasteStart) == strings.Count(draft, pasteEnd) {
				break
			}
			draft += string(chunk[:n])
			fmt.Print("\r\x1b[K❯ [text]")
		}
		if inner, ok := strings.CutPrefix(draft, pasteStart); ok {
			draft = strings.TrimSuffix(inner, pasteEnd)
		}
		_ = record.Encode(strings.ReplaceAll(draft, "\r", "\n"))
	}
}
