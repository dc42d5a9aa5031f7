//go:build conformance

package conformance

import (
	"path/filepath"
	"testing"

	"github.com/nodetend/nodetend/test/conformance/shell"
)

// node asks one of the scripts in js/.
func node(t *testing.T, script string, question, answer any) {
	t.Helper()
	shell.New(t, "").Ask(question, answer, shell.Tool(t, "node/bin/node"), filepath.Join("js", script))
}
