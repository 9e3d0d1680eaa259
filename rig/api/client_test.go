package api

import (
	"context"
	"encoding/json"
	"flag"
	"net"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rig/rig"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line overrides it
	os.Exit(m.Run())
}

// clientOf calls a server in this process. hangUp drops the connection of the call under way.
func clientOf(s *Server) (c Client, hangUp func()) {
	s.Admit = func(Class, int, string) (Caller, error) { return Caller{}, nil }
	conns := make(chan net.Conn, 2)
	return Client{Dial: func(ctx context.Context, _ Class, _ int) (net.Conn, error) {
		ours, theirs := net.Pipe()
		conns <- theirs
		go s.Serve(ctx, theirs)
		return ours, nil
	}}, func() { _ = (<-conns).Close() }
}

func TestAListThatANewDaemonStartsOverHasEachTaskOnce(t *testing.T) {
	var s Server
	client, hangUp := clientOf(&s)
	pages := make(chan [][]rig.Summary, 2)
	pages <- [][]rig.Summary{{{ID: 1}, {ID: 2}}}
	pages <- [][]rig.Summary{{{ID: 1}, {ID: 2}}, {{ID: 3, Priority: 1}}}
	HandleStream(&s, Tasks.All, func(_ context.Context, _ Caller, _ None, send func([]rig.Summary) error) error {
		own := <-pages
		for _, page := range own {
			if err := send(page); err != nil {
				return err
			}
		}
		if len(own) == 1 {
			hangUp()
		}
		return nil
	})
	tasks, err := Tasks.Call(t.Context(), client, TasksParams{All: true})
	var ids []rig.TaskID
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	if err != nil || !slices.Equal(ids, []rig.TaskID{3, 1, 2}) {
		t.Errorf("got %v, %v", ids, err)
	}
}

// The client decodes with another library than the daemon encodes with.
func TestResultsArriveAsTheStandardLibraryWouldReadThem(t *testing.T) {
	type results struct {
		Task   TaskInfo
		Update Update
		Patch  Patch
		Screen Screen
		Stats  []rig.Pairing
	}
	method := Method[None, results]{Name: "results"}
	made := rapid.MakeCustom[results](rapid.MakeConfig{
		Types: map[reflect.Type]*rapid.Generator[any]{
			reflect.TypeFor[rig.TaskID](): rapid.Map(rapid.Int64Min(0), func(n int64) any { return rig.TaskID(n) }),
			reflect.TypeFor[time.Time](): rapid.Custom(func(t *rapid.T) any {
				zone := time.FixedZone("", 1800*rapid.IntRange(-24, 28).Draw(t, "zone"))
				return time.Unix(0, rapid.Int64().Draw(t, "nanos")).In(zone)
			}),
			reflect.TypeFor[string](): rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).AsAny(),
		},
	})
	rapid.Check(t, func(r *rapid.T) {
		sent := made.Draw(r, "results")
		var s Server
		Handle(&s, method, func(context.Context, Caller, None) (results, error) { return sent, nil })
		client, _ := clientOf(&s)
		got, err := method.Call(t.Context(), client, None{})
		var want results
		data, _ := json.Marshal(sent)
		if failed := json.Unmarshal(data, &want); failed != nil || err != nil || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %+v, %v\nwant %+v, %v", got, err, want, failed)
		}
	})
}
