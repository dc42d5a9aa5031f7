package shell

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// Output returns one output of a deployed stack.
func (s Shell) Output(stack, key string) string {
	s.T.Helper()
	query := "Stacks[0].Outputs[?OutputKey == '" + key + "'].OutputValue"
	return strings.Join(s.AWS("cloudformation", "describe-stacks", "--stack-name", stack, "--query", query), " ")
}

// Resource returns the name, or other physical id, of one resource of a deployed stack.
func (s Shell) Resource(stack, id string) string {
	s.T.Helper()
	return s.AWS("cloudformation", "describe-stack-resource", "--stack-name", stack, "--logical-resource-id", id,
		"--query", "StackResourceDetail.PhysicalResourceId")[0]
}

// ExpectStub checks that the code which ministack holds for a function is the stub of a folder, and nothing else.
func (s Shell) ExpectStub(stack, id, folder string) {
	t := s.T
	t.Helper()
	location := s.AWS("lambda", "get-function", "--function-name", s.Resource(stack, id), "--query", "Code.Location")[0]
	if !strings.HasPrefix(location, "http://127.0.0.1:") {
		t.Fatalf("the code of %s is at %s, which is not on loopback", id, location)
	}
	response, err := http.Get(location)
	must(t, err)
	defer response.Body.Close()
	code, err := io.ReadAll(response.Body)
	must(t, err)
	files, err := zip.NewReader(bytes.NewReader(code), int64(len(code)))
	must(t, err)
	got, err := fs.ReadFile(files, "bootstrap")
	must(t, err)
	want, err := os.ReadFile(filepath.Join(Root(t), folder, "main.go"))
	must(t, err)
	if len(files.File) != 1 || !bytes.Equal(got, want) {
		t.Errorf("%s has %d files, and the program:\n%s", id, len(files.File), got)
	}
}
