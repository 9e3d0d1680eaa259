package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

const (
	loginAdvice = "Claude Code is not logged in. Run `claude auth login`, then `rig up`."
	keyVar      = "ANTHROPIC_API_KEY"
	planVar     = "CLAUDE_CODE_OAUTH_TOKEN"
)

// login is what `claude auth status` prints, less all that names the user.
type login struct {
	LoggedIn  bool   `json:"loggedIn"`
	Method    string `json:"authMethod"`
	Provider  string `json:"apiProvider"`
	KeySource string `json:"apiKeySource"`
	Plan      string `json:"subscriptionType"`
}

func (s *session) askLogin(ctx context.Context, env proc.Env) login {
	ctx, cancel := context.WithTimeout(ctx, adapters.ExamTimeout)
	defer cancel()
	out, _ := proc.Command(ctx, env, s.launch.Dir, "claude", "auth", "status").Output() // it exits 1 when logged out
	l := login{LoggedIn: true}                                                          // without a clear no, the first turn will tell
	_ = json.Unmarshal(out, &l)
	return l
}

func (l login) account(env proc.Env) rig.Account {
	switch {
	case !l.LoggedIn || l.Method == "":
		return rig.Account{}
	case l.Method != "third_party" && env.Get("ANTHROPIC_AUTH_TOKEN") != "" && gateway(env) != "":
		return rig.Account{Billing: rig.BillAPI, Detail: "gateway " + gateway(env)}
	case l.Method == "claude.ai", l.Method == "oauth_token" && env.Get("ANTHROPIC_AUTH_TOKEN") == "":
		return rig.Account{Billing: rig.BillPlan, Detail: l.Plan}
	case l.Method == "third_party":
		return rig.Account{Billing: rig.BillAPI, Detail: l.Provider}
	}
	return rig.Account{Billing: rig.BillAPI, Detail: cmp.Or(l.KeySource, l.Method)}
}

// gateway is the host that requests go to in place of the vendor's, or "".
func gateway(env proc.Env) string {
	address, err := url.Parse(env.Get("ANTHROPIC_BASE_URL"))
	if err != nil {
		return ""
	}
	return address.Hostname()
}

// cloudKeys is Contract.CloudKeys. The choice of a cloud may be in a settings file, and its credentials in the user's shell.
func cloudKeys(env proc.Env, repo string) (names []string) {
	// Most users export none of these, and Claude Code's state file can be megabytes long.
	chosen := sync.OnceValue(func() proc.Env { return readSettings(adapters.Launch{Env: env, Repo: repo}).apply(env, rig.Seat{}) })
	for flag, credentials := range map[string][]string{
		"CLAUDE_CODE_USE_BEDROCK": {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_WEB_IDENTITY_TOKEN_FILE"},
		"CLAUDE_CODE_USE_VERTEX":  {"GOOGLE_APPLICATION_CREDENTIALS"},
		"CLAUDE_CODE_USE_FOUNDRY": {"AZURE_CLIENT_SECRET", "AZURE_CLIENT_CERTIFICATE_PATH"},
	} {
		exported := len(env.Named(credentials...)) > 0
		if exported && slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(chosen().Get(flag))) {
			names = append(names, credentials...)
		}
	}
	return names
}

// billed leaves an exported API key out of the environment where the seat is to run on the user's plan.
// Claude Code would prefer the key, and a key exported for other work must not move a night's work to metered billing.
func (s *session) billed(ctx context.Context) proc.Env {
	env, seat := s.launch.Env, s.launch.Seat
	plain := env.Without(keyVar)
	switch {
	case seat.Billing == rig.BillPlan:
		return plain
	case seat.Billing == rig.BillAPI, env.Get(keyVar) == "", proc.Env(seat.Env).Get(keyVar) != "":
	case !s.launch.Probe && s.launch.Account.Billing == rig.BillPlan,
		s.launch.Probe && mayHavePlan(env) && s.askLogin(ctx, plain).account(plain).Billing == rig.BillPlan:
		return plain
	}
	return env
}

// mayHavePlan saves a user who has only a key the wait for a second look. macOS keeps the login in its keychain.
func mayHavePlan(env proc.Env) bool {
	_, err := os.Stat(filepath.Join(configDir(env), ".credentials.json"))
	return err == nil || env.Get(planVar) != "" || runtime.GOOS == "darwin"
}

func (s *session) probeLogin(ctx context.Context, env proc.Env) {
	s.tryChannel(ctx, env)
	env = readSettings(s.launch).apply(env, s.launch.Seat)
	l := s.askLogin(ctx, env)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.probed = true; !l.LoggedIn {
		s.emit(adapters.AuthRequired, loginAdvice)
	}
	s.host.Account(l.account(env))
	s.report()
}
