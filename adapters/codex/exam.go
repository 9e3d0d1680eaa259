package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// noThread is an id that no thread has.
const noThread = "00000000-0000-0000-0000-000000000000"

// tryChannel sends a message to no thread. A server that still reads rig's messages gets as far as looking for it.
func (s *session) tryChannel(ctx context.Context, version string) error {
	err := s.rpc.call(ctx, "turn/start", threadParams{ThreadID: noThread, ClientID: "rig-trial", Input: []textInput{{"text", "test"}}}, nil)
	return s.unreachable(version, err)
}

// unreachable picks out the refusals that mean that the server no longer speaks the protocol that rig does.
func (s *session) unreachable(version string, err error) error {
	if err != nil && strings.Contains(err.Error(), "Invalid request") {
		return s.contract.Unreachable(version, "has changed the protocol of its app server. "+rig.Title(err.Error()))
	}
	return nil
}

// configError is Codex's own account of a config.toml that it cannot load.
func configError(err error) error {
	return &adapters.ChannelError{Text: err.Error() + "\nFix Codex's config.toml, then run `rig up`."}
}

// Examine implements adapters.Examiner.
func (Adapter) Examine(ctx context.Context, env proc.Env, _ string) []adapters.Finding {
	sandboxed := make(chan adapters.Finding)
	go func() {
		finding := adapters.Finding{Name: "sandbox", Status: adapters.OK, Detail: "it runs commands"}
		if out, err := adapters.Output(ctx, env, "codex", "sandbox", "--", "/bin/sh", "-c", ":"); err != nil {
			finding.Status, finding.Detail = adapters.Fail, "it cannot run a command: "+rig.Title(rig.Tail(out, logTail)+" "+err.Error())
			finding.Fix = "sudo apt install bubblewrap  # and allow unprivileged user namespaces, which some containers forbid"
		}
		sandboxed <- finding
	}()
	login := adapters.Finding{Name: "login", Status: adapters.Fail, Detail: "not logged in", Fix: "codex login"}
	reply, refusal, err := readAccount(ctx, env)
	if refusal != "" {
		login = adapters.Finding{Name: "settings", Status: adapters.Fail, Detail: strings.Join(strings.Fields(refusal), " "), Fix: "fix " + filepath.Join(env.Folder("CODEX_HOME", ".codex"), "config.toml")}
	} else if err != nil {
		login.Detail, login.Fix = "its app server does not answer: "+rig.Title(err.Error()), "codex app-server  # shows why"
	} else if account := reply.account(); account.Billing != "" {
		login = adapters.Finding{Name: "login", Status: adapters.OK, Detail: "billing: " + account.String()}
	}
	return []adapters.Finding{login, <-sandboxed}
}

// readAccount asks an app server of its own, over standard input and output. refusal is why that cannot load its configuration.
func readAccount(ctx context.Context, env proc.Env) (account accountReply, refusal string, err error) {
	ctx, cancel := context.WithTimeout(ctx, adapters.ExamTimeout)
	defer cancel()
	cmd := proc.Command(ctx, env, "/", "codex", "app-server")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return account, "", err
	}
	defer cmd.Wait() //nolint:errcheck // it ends with its input
	defer in.Close()
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"rig","version":"1"}}}`)
	fmt.Fprintln(in, `{"id":2,"method":"config/read","params":{}}`)
	for frames := json.NewDecoder(out); ; {
		var f frame
		switch err := frames.Decode(&f); {
		case err != nil:
			return account, "", err
		case f.Method != "":
		case string(f.ID) == "2" && f.Error != nil:
			return account, f.Error.Message, nil
		case string(f.ID) == "2":
			fmt.Fprintln(in, `{"id":3,"method":"account/read","params":{}}`)
		case string(f.ID) == "3":
			err = json.Unmarshal(f.Result, &account)
			return account, "", err
		}
	}
}
