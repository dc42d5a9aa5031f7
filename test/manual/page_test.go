// Package manual_test writes the manual's references from the tables that define them, and fails if a page is out of date.
package manual_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	begins = "<!-- Generated from here on. To rewrite it, run UPDATE_SCRIPTS=1 go test ./test/manual -->\n"
	ends   = "\n<!-- Generated up to here. -->\n"
)

// keepInStep compares the part of a page that lies between the two marks. The rest of the page is written by hand.
func keepInStep(t *testing.T, page, want string) {
	t.Helper()
	path := "../../docs/" + page
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, rest, _ := strings.Cut(string(text), begins)
	got, tail, marked := strings.Cut(rest, ends)
	if !marked {
		t.Fatalf("%s needs these lines around its generated part:\n%s%s", page, begins, ends)
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		if err := os.WriteFile(path, []byte(head+begins+want+ends+tail), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	if diff := cmp.Diff(got, want); diff != "" {
		t.Errorf("%s is out of date; run UPDATE_SCRIPTS=1 go test ./test/manual\n%s", page, diff)
	}
}
