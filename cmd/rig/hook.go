package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
	"rig/rig/api"
)

const (
	// hookTimeout keeps a harness from being held up by a daemon that is away.
	hookTimeout = 5 * time.Second
	// maxHook is the largest input of a hook that is passed on. Only a tool's result can be larger.
	maxHook = 4 * rig.MaxText
)

// hookCommand never fails, and prints only what it is told to: the harness shows errors, and adds output to the model's context.
func (a *app) hookCommand() *cobra.Command {
	var wait bool
	var then string
	cmd := &cobra.Command{Use: "hook", Hidden: true, Args: takes(0, 0), Run: func(cmd *cobra.Command, _ []string) {
		payload, _ := io.ReadAll(io.LimitReader(a.stdin, maxHook))
		fmt.Fprint(a.stdout, a.hook(cmd.Context(), payload, wait))
		if then != "" {
			own := proc.Command(cmd.Context(), a.env, "", proc.Shell(then)...)
			own.SysProcAttr, own.Stdin, own.Stdout = nil, bytes.NewReader(payload), a.stdout
			_ = own.Run()
		}
	}}
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the user's answer, through restarts of the daemon")
	cmd.Flags().StringVar(&then, "then", "", "the user's own shell `LINE` for the same input")
	return cmd
}

func (a *app) hook(ctx context.Context, payload []byte, wait bool) (reply string) {
	params := api.HookParams{Key: uuid.NewString(), Payload: payload, Env: a.env}
	if client, err := a.seatClient(); wait && err == nil {
		reply, _ = api.WaitingHook.Call(ctx, client, params)
		return reply
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	reply, _ = api.Hook.Call(ctx, once(a.env.Get(adapters.SocketVar), a.env.Get(adapters.SeatVar)), params)
	return reply
}
