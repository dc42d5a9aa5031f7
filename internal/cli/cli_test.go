package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/nodetend/nodetend/internal/sim/serve"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"nodetend": func() {
		a := new(app)
		a.options.Sleep = sleepInWorld
		os.Exit(a.run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}})
}

// sleepInWorld lets time pass in the script's world, whose clock otherwise stands still.
// It oversleeps, so that an hour takes fewer polls.
func sleepInWorld(ctx context.Context, d time.Duration) error {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("AWS_ENDPOINT_URL")+advancePath+(4*d).String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the world has stopped: %s", response.Header.Get("Reason"))
	}
	return errors.Join(err, response.Body.Close())
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, serve.Environment("http://127.0.0.1:0")...)
			env.Values[endpointKey{}] = &endpoint{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "fails": fails, "serve": serveWorld, "advance": advance, "answer": answer, "holds": holds,
			"deactivate": deactivate, "called": called, "access": access, "eks": callEKS,
		},
	})
}

// exits runs `exits STATUS ARGS...`: nodetend with those arguments must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec("nodetend", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// fails runs `fails STATUS TEXT ARGS...`: nodetend must also print nothing but one line of error, with that text.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{args[0]}, args[2:]...))
	if line := ts.ReadFile("stderr"); ts.ReadFile("stdout") != "" || strings.Count(line, "\n") != 1 || !strings.Contains(line, args[1]) {
		ts.Fatalf("want only one line of error, with %q", args[1])
	}
}
