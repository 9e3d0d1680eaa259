package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

// defaultWait is under the minute after which many clients give up on a call.
const defaultWait = 50 * time.Second

// The arguments of the user's tools.
type (
	placeArgs struct {
		Dir string `json:"dir,omitempty" jsonschema:"a folder of the repository, if the server was not started in it"`
	}
	sendArgs struct {
		api.NewTask
		placeArgs
	}
	listArgs struct {
		All bool `json:"all,omitempty" jsonschema:"include finished tasks"`
		placeArgs
	}
	taskArgs struct {
		api.TaskArgs
		placeArgs
	}
	waitArgs struct {
		taskArgs
		Seconds int `json:"seconds,omitempty" jsonschema:"the longest to wait; 50 by default"`
	}
)

func (p placeArgs) folder() string { return p.Dir }

func (a *app) userMCPCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve send, list, show, wait and report to an MCP client",
		Long: `Serve your side of the rig over MCP, on standard input and output: the tools send, list,
show, wait and report. It cannot land, answer or allow anything, and does not start the team.`,
		Example: "  claude mcp add rig-team -- rig mcp\n  codex mcp add rig-team -- rig mcp",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serveUserMCP(cmd.Context()) },
	}
}

// userTool adds a tool whose answer is text, to which whatever the command would warn of is added.
func userTool[A interface{ folder() string }](a *app, server *mcp.Server, name, about string, run func(context.Context, *app, A) (string, error)) {
	tool := &mcp.Tool{Name: name, Description: about, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: name != "send"}}
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, args A) (*mcp.CallToolResult, any, error) {
		var warnings strings.Builder
		own := *a
		own.dir, own.stdout, own.stderr = filepath.Clean(cmp.Or(args.folder(), a.dir)), io.Discard, &warnings
		if _, err := os.Stat(own.dir); err != nil {
			return nil, nil, fmt.Errorf("There is no folder %q. Give as dir the full path of a folder in the repository.", own.dir)
		}
		text, err := run(ctx, &own, args)
		content := []mcp.Content{&mcp.TextContent{Text: text}}
		if warnings.Len() > 0 {
			content = append(content, &mcp.TextContent{Text: warnings.String()})
		}
		return &mcp.CallToolResult{Content: content}, nil, err
	})
}

func asJSON[T any](value T, err error) (string, error) {
	data, failed := json.Marshal(value)
	return string(data), cmp.Or(err, failed)
}

func (t taskArgs) show(ctx context.Context, a *app) (api.TaskInfo, error) {
	id, err := rig.ParseTaskID(t.ID)
	if err != nil {
		return api.TaskInfo{}, err
	}
	return call(ctx, a, api.Show, id)
}

func (a *app) serveUserMCP(ctx context.Context) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "rig", Version: version()}, &mcp.ServerOptions{
		Instructions: "rig is the user's team of coding agents: one writes a task, the project's checks run, and another reviews it. Only the user lands the result, with `rig land ID`.",
	})
	userTool(a, server, "send", "Queue a task for the team, which works from the last commit. Returns its id.", func(ctx context.Context, a *app, args sendArgs) (string, error) {
		id, err := a.queue(ctx, api.AddParams{NewTask: args.NewTask}, func(api.Added) {})
		return id.String(), err
	})
	userTool(a, server, "list", "List the tasks, as JSON.", func(ctx context.Context, a *app, args listArgs) (string, error) {
		return asJSON(call(ctx, a, api.Tasks, api.TasksParams{All: args.All}))
	})
	userTool(a, server, "show", "Show a task with its checks and reviews, as JSON.", func(ctx context.Context, a *app, args taskArgs) (string, error) {
		return asJSON(args.show(ctx, a))
	})
	userTool(a, server, "report", "A task's outcome and evidence, as Markdown.", func(ctx context.Context, a *app, args taskArgs) (string, error) {
		task, err := args.show(ctx, a)
		return task.Report(), err
	})
	userTool(a, server, "wait", "Wait until a task is ready or needs the user, and return its report. Call it again while the task is under way.",
		func(ctx context.Context, a *app, args waitArgs) (string, error) {
			task, err := args.show(ctx, a)
			if err != nil {
				return "", err
			}
			waited, err := a.await(ctx, task.ID, cmp.Or(time.Duration(max(args.Seconds, 0))*time.Second, defaultWait), true)
			if _, late := errors.AsType[*exitError](err); late {
				return fmt.Sprintf("%s is still under way. Call wait again.", task.ID), nil
			}
			return waited.Report(), err
		})
	return a.runMCP(ctx, server, &mcpPipe{listed: func() {}})
}
