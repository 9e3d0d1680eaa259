package proc

import (
	"fmt"
	"strings"
)

// The start of a log names the first error, and its end the summary.
const (
	logHead = 8 << 10
	logTail = 24 << 10
	// LogLimit is the most output of one job that is kept.
	LogLimit = logHead + logTail
)

// boundedLog keeps the two ends of a stream of any length.
type boundedLog struct {
	head, tail []byte
	total      int
}

func (l *boundedLog) Write(p []byte) (int, error) {
	l.total += len(p)
	room := min(logHead-len(l.head), len(p))
	l.head = append(l.head, p[:room]...)
	l.tail = append(l.tail, p[room:]...)
	if extra := len(l.tail) - logTail; extra > 0 {
		l.tail = l.tail[extra:]
	}
	return len(p), nil
}

func (l *boundedLog) String() string {
	gap := ""
	if cut := l.total - LogLimit; cut > 0 {
		gap = fmt.Sprintf("\n[rig cut %d bytes here]\n", cut)
	}
	return strings.ToValidUTF8(string(l.head)+gap+string(l.tail), "\uFFFD")
}
