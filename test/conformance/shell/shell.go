// Package shell runs the outside tools for the conformance tests, and keeps them on loopback.
package shell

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
)

// Region is the one that every tool is given.
const Region = "us-east-1"

// Root returns the project's folder.
func Root(t *testing.T) string {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	must(t, err)
	return filepath.Dir(string(module))
}

// Tool returns the path of a program in .tools.
func Tool(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), ".tools", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; make conformance installs it", err)
	}
	return path
}

// A Shell runs programs that can find no real account, no Docker engine and no other host.
type Shell struct {
	T   *testing.T
	Dir string
	env []string
}

// New returns a shell in which AWS is at an address. With none, calling AWS fails the test.
func New(t *testing.T, address string) Shell {
	t.Helper()
	tripwire := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a tool tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(tripwire.Close)

	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		// SAM runs make, which must not take the flags of the make that runs the tests.
		return strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TF_") || strings.HasSuffix(name, "_PROXY") || name == "MAKEFLAGS"
	})
	return Shell{T: t, Dir: ".", env: append(env,
		"AWS_ENDPOINT_URL=http://"+cmp.Or(address, tripwire.Listener.Addr().String()),
		"AWS_REGION="+Region, "AWS_DEFAULT_REGION="+Region, "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull, "AWS_EC2_METADATA_DISABLED=true",
		"http_proxy="+tripwire.URL, "https_proxy="+tripwire.URL, "no_proxy=127.0.0.1",
		"SAM_CLI_TELEMETRY=0", "CHECKPOINT_DISABLE=1",
		// The Python tools are installed without bytecode, and must keep what they compile.
		"PYTHONDONTWRITEBYTECODE=",
		// At its start, ministack removes containers that it takes for its own.
		"DOCKER_HOST=unix://"+filepath.Join(t.TempDir(), "none.sock"),
	)}
}

// With adds variables to the environment.
func (s Shell) With(variables ...string) Shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

// In changes the working folder.
func (s Shell) In(dir string) Shell {
	s.Dir = dir
	return s
}

// Command prepares a program that ends with the test.
func (s Shell) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.T.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Dir, s.env, 5*time.Second
	return cmd
}

// Run returns the output of a program that must succeed.
func (s Shell) Run(program string, args ...string) string {
	s.T.Helper()
	return string(s.output(s.Command(program, args...)))
}

// Ask gives a program a question in JSON, and reads its answer.
func (s Shell) Ask(question, answer any, program string, args ...string) {
	s.T.Helper()
	input, err := json.Marshal(question)
	must(s.T, err)
	cmd := s.Command(program, args...)
	cmd.Stdin = bytes.NewReader(input)
	must(s.T, json.Unmarshal(s.output(cmd), answer))
}

func (s Shell) output(cmd *exec.Cmd) []byte {
	s.T.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		s.T.Fatalf("%v: %v\n%s\n%s", cmd, err, stdout, &stderr)
	}
	return bytes.TrimSpace(stdout)
}

// AWS runs the AWS CLI, and returns the words of its answer.
func (s Shell) AWS(args ...string) []string {
	s.T.Helper()
	return strings.Fields(s.Run(Tool(s.T, "awscli/bin/aws"), append(args, "--output", "text")...))
}

// Serve runs a program until the test ends, and returns once it listens at an address.
func (s Shell) Serve(address, program string, args ...string) {
	s.T.Helper()
	var log bytes.Buffer
	cmd := s.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &log, &log
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it ends its children
	must(s.T, cmd.Start())
	s.T.Cleanup(func() {
		_ = cmd.Wait() // it was interrupted
		if s.T.Failed() {
			s.T.Logf("%v said:\n%s", cmd, log.Bytes()[max(0, log.Len()-8000):])
		}
	})
	Eventually(s.T, "a listener at "+address, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// Build compiles one of the project's programs for this machine.
func (s Shell) Build(pkg, name string, flags ...string) string {
	s.T.Helper()
	binary := filepath.Join(s.T.TempDir(), name)
	s.In(filepath.Join(Root(s.T), pkg)).Run("go", slices.Concat([]string{"build", "-ldflags=-s", "-o", binary}, flags)...)
	return binary
}

// Eventually waits for something. Its limit only ends a test that would hang.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(10 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// FreeAddress returns a loopback address that nothing listens at.
func FreeAddress(t *testing.T) (address, port string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { must(t, listener.Close()) }()
	address = listener.Addr().String()

	// A tool takes seconds to start. A closed connection leaves the port in TIME_WAIT, so that
	// the kernel does not give it to another test meanwhile, though the tool can still bind it.
	client, err := net.Dial("tcp", address)
	must(t, err)
	server, err := listener.Accept()
	must(t, err)
	must(t, server.Close())
	must(t, client.Close())
	return address, strings.TrimPrefix(address, "127.0.0.1:")
}

// Write replaces a file.
func Write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
