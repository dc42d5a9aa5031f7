package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Checkout returns a shell in a copy of the project, which a test may change.
func Checkout(t *testing.T, address string) Shell {
	t.Helper()
	root, dir := Root(t), t.TempDir()
	sh := New(t, address).In(dir)
	entries, err := os.ReadDir(root)
	must(t, err)
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && name != "dist" {
			sh.In(root).Run("cp", "-R", name, dir)
		}
	}

	// SAM looks for a newer SAM unless it has just done so.
	settings := t.TempDir()
	Write(t, filepath.Join(settings, "metadata.json"), fmt.Sprintf(`{"lastVersionCheck": %d.0}`, time.Now().Unix()))
	return sh.With("__SAM_CLI_APP_DIR=" + settings)
}

// SAM runs the SAM CLI.
func (s Shell) SAM(args ...string) {
	s.T.Helper()
	s.Run(Tool(s.T, "sam/bin/sam"), args...)
}

// ForMinistack sets the variables that make ministack listen on one loopback port and no other.
func (s Shell) ForMinistack(port string) Shell {
	return s.With("BIND_HOST=127.0.0.1", "GATEWAY_PORT="+port, "SFTP_ENABLED=0", "IOT_MTLS_ENABLED=0", "TMPDIR="+s.T.TempDir())
}
