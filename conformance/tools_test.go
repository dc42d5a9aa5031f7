//go:build conformance

package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const root = ".."

// tool returns the path of a program in .tools.
func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(root, ".tools", name))
	simtest.Must(t, err)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; make conformance installs it", err)
	}
	return path
}

// A shell runs programs that can find no real account, no Docker engine and no other host.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// newShell returns a shell in which AWS is at an address. With none, calling AWS fails the test.
func newShell(t *testing.T, address string) shell {
	t.Helper()
	tripwire := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a tool tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(tripwire.Close)

	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TF_") || strings.HasSuffix(name, "_PROXY")
	})
	return shell{t: t, dir: ".", env: append(env,
		"AWS_ENDPOINT_URL=http://"+cmp.Or(address, tripwire.Listener.Addr().String()),
		"AWS_REGION="+wire.Region, "AWS_DEFAULT_REGION="+wire.Region, "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull, "AWS_EC2_METADATA_DISABLED=true",
		"http_proxy="+tripwire.URL, "https_proxy="+tripwire.URL, "no_proxy=127.0.0.1",
		"SAM_CLI_TELEMETRY=0", "CHECKPOINT_DISABLE=1",
		// At its start, ministack removes containers that it takes for its own.
		"DOCKER_HOST=unix://"+filepath.Join(t.TempDir(), "none.sock"),
	)}
}

func (s shell) with(variables ...string) shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

func (s shell) in(dir string) shell {
	s.dir = dir
	return s
}

func (s shell) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.dir, s.env, 5*time.Second
	return cmd
}

// run returns the output of a program that must succeed.
func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	return string(s.output(s.command(program, args...)))
}

// ask gives a program a question in JSON, and reads its answer.
func (s shell) ask(question, answer any, program string, args ...string) {
	s.t.Helper()
	input, err := json.Marshal(question)
	simtest.Must(s.t, err)
	cmd := s.command(program, args...)
	cmd.Stdin = bytes.NewReader(input)
	simtest.Must(s.t, json.Unmarshal(s.output(cmd), answer))
}

func (s shell) output(cmd *exec.Cmd) []byte {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s\n%s", cmd, err, stdout, &stderr)
	}
	return bytes.TrimSpace(stdout)
}

// node asks one of the scripts in js/.
func (s shell) node(script string, question, answer any) {
	s.t.Helper()
	s.ask(question, answer, tool(s.t, "node/bin/node"), filepath.Join("js", script))
}

// aws runs the AWS CLI, and returns the words of its answer.
func (s shell) aws(args ...string) []string {
	s.t.Helper()
	return strings.Fields(s.run(tool(s.t, "awscli/bin/aws"), append(args, "--output", "text")...))
}

// serve runs a program until the test ends, and returns once it listens at an address.
func (s shell) serve(address, program string, args ...string) {
	s.t.Helper()
	var log bytes.Buffer
	cmd := s.command(program, args...)
	cmd.Stdout, cmd.Stderr = &log, &log
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it ends its children
	simtest.Must(s.t, cmd.Start())
	s.t.Cleanup(func() {
		_ = cmd.Wait() // it was interrupted
		if s.t.Failed() {
			s.t.Logf("%v said:\n%s", cmd, log.Bytes()[max(0, log.Len()-8000):])
		}
	})
	eventually(s.t, "a listener at "+address, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// build compiles one of the project's programs for this machine.
func (s shell) build(pkg, name string, flags ...string) string {
	s.t.Helper()
	binary := filepath.Join(s.t.TempDir(), name)
	s.in(root).run("go", slices.Concat([]string{"build", "-o", binary}, flags, []string{pkg})...)
	return binary
}

// eventually waits for something. Its limit only ends a test that would hang.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// freeAddress returns a loopback address that nothing listens at.
func freeAddress(t *testing.T) (address, port string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	simtest.Must(t, err)
	simtest.Must(t, listener.Close())
	address = listener.Addr().String()
	return address, strings.TrimPrefix(address, "127.0.0.1:")
}
