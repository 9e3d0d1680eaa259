package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"sync/atomic"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"rig/adapters"
	"rig/rig"
	"rig/rig/api"
)

func (a *app) mcpCommand() *cobra.Command {
	var role string
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve this seat's tools over MCP, on standard input and output",
		Example: "  rig seat mcp --role owner",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context(), rig.Role(role)) },
	}
	cmd.Flags().StringVar(&role, "role", "", "list only the tools of this `ROLE`")
	return cmd
}

func (a *app) serveMCP(ctx context.Context, role rig.Role) error {
	client, err := a.seatClient()
	if err != nil {
		return err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "rig", Version: version()}, nil)
	for _, tool := range api.Tools() {
		if role != "" && !tool.Allows(role) {
			continue
		}
		schema, err := jsonschema.ForType(tool.Args, nil)
		if err != nil {
			return err
		}
		server.AddTool(&mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: schema}, toolHandler(client))
	}
	pipe := &mcpPipe{listed: func() {
		_, _ = api.ToolsListed.Call(ctx, client, api.None{}) // a seat that stays "starting" shows it
	}}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok && call.Params.Name == adapters.HookTool {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: a.hook(ctx, call.Params.Arguments, false)}}}, nil
			}
			defer pipe.listing.CompareAndSwap(false, method == "tools/list")
			return next(ctx, method, request)
		}
	})
	return a.runMCP(ctx, server, pipe)
}

// runMCP serves on standard input and output. A client that dies may only close the pipe, so that has to end a call under way.
func (a *app) runMCP(ctx context.Context, server *mcp.Server, pipe *mcpPipe) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	pipe.in, pipe.out, pipe.hangUp = a.stdin, a.stdout, hangUp
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(call context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			return next(call, method, request)
		}
	})
	if err := server.Run(ctx, &mcp.IOTransport{Reader: pipe, Writer: pipe}); ctx.Err() == nil {
		return err
	}
	return nil
}

func toolHandler(client api.Client) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments := request.Params.Arguments
		if len(arguments) == 0 {
			arguments = json.RawMessage("{}")
		}
		result, err := callTool(ctx, client, request.Params.Name, arguments)
		if err != nil {
			result.Text = err.Error()
		}
		text := &mcp.TextContent{Text: cmp.Or(result.Text, string(result.Data))}
		return &mcp.CallToolResult{Content: []mcp.Content{text}, IsError: err != nil}, nil
	}
}

// mcpPipe tells when the harness has been sent the list of tools, and when it has gone.
type mcpPipe struct {
	in             io.Reader
	out            io.Writer
	listing        atomic.Bool
	listed, hangUp func()
}

func (p *mcpPipe) Read(data []byte) (int, error) {
	n, err := p.in.Read(data)
	if err != nil {
		p.hangUp()
	}
	return n, err
}

func (p *mcpPipe) Write(data []byte) (int, error) {
	n, err := p.out.Write(data)
	if p.listing.Swap(false) {
		go p.listed()
	}
	return n, err
}

func (*mcpPipe) Close() error { return nil }
