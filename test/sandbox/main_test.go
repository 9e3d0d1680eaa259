package sandbox_test

import (
	"context"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rig/test/sandbox"
)

// mcpArgument turns the test binary into an MCP server.
const mcpArgument = "serve-mcp"

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == mcpArgument {
		serveMCP()
		return
	}
	sandbox.Main(m)
}

type shout struct {
	Text string `json:"text"`
}

func serveMCP() {
	server := mcp.NewServer(&mcp.Implementation{Name: "rig", Version: "test"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "shout", Description: "Repeats text in capitals."},
		func(_ context.Context, _ *mcp.CallToolRequest, in shout) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.ToUpper(in.Text)}}}, nil, nil
		})
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Print(err)
	}
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func contains(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s lacks %q:\n%s", what, want, got)
	}
}
