package adapters

import (
	"context"
	"regexp"
	"strings"
	"time"

	"rig/proc"
)

// ExamTimeout bounds each program that is asked about itself.
const ExamTimeout = 15 * time.Second

// Status is how a check has come out.
type Status string

// The outcomes.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Finding is one check of the user's set-up. Fix is a command, or else what to do.
type Finding struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

// Examiner is an adapter whose harness can be checked without a seat, and without calling its model.
type Examiner interface {
	// Examine checks the login and whatever else a seat in repo needs. repo may be "".
	Examine(ctx context.Context, env proc.Env, repo string) []Finding
}

// Output runs a program that is asked about itself, and returns all that it prints.
func Output(ctx context.Context, env proc.Env, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, ExamTimeout)
	defer cancel()
	out, err := proc.Command(ctx, env, "/", argv...).CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Version asks a harness for its version, and returns "" if it does not say.
func (c Contract) Version(ctx context.Context, env proc.Env) string {
	out, _ := Output(ctx, env, c.Program, "--version")
	return regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(out)
}

// InstallTested is the command that installs the version that rig is tested with.
func (c Contract) InstallTested() string { return c.Install + "@" + c.Tested }

// ChannelError says that rig cannot use this harness as it is installed or configured, so that starting it again is no use.
type ChannelError struct{ Text string }

func (e *ChannelError) Error() string { return e.Text }

// Unreachable is the error for a version of the harness that does not take messages as the tested one does.
func (c Contract) Unreachable(version, symptom string) error {
	return &ChannelError{strings.Join(strings.Fields(c.Program+" "+version+" "+symptom), " ") +
		"\nrig is tested with " + c.Tested + ": install that (`" + c.InstallTested() + "`), or upgrade rig."}
}
