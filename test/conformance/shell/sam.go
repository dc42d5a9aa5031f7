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
	return sh.ForSAM()
}

// ForSAM gives the SAM CLI settings of its own.
func (s Shell) ForSAM() Shell {
	// SAM looks for a newer SAM unless it has just done so.
	settings := s.T.TempDir()
	Write(s.T, filepath.Join(settings, "metadata.json"), fmt.Sprintf(`{"lastVersionCheck": %d.0}`, time.Now().Unix()))
	return s.With("__SAM_CLI_APP_DIR=" + settings)
}

// SAM runs the SAM CLI.
func (s Shell) SAM(args ...string) {
	s.T.Helper()
	s.Run(Tool(s.T, "sam/bin/sam"), args...)
}

// ForMinistack sets the variables that make ministack listen on one loopback port and no other.
func (s Shell) ForMinistack(port string) Shell {
	return s.With("BIND_HOST=127.0.0.1", "MINISTACK_HOST=127.0.0.1", "GATEWAY_PORT="+port,
		"SFTP_ENABLED=0", "IOT_MTLS_ENABLED=0", "TMPDIR="+s.T.TempDir())
}

// Ministack runs a plain ministack until the test ends, and returns its address.
func Ministack(t *testing.T) string {
	t.Helper()
	address, port := FreeAddress(t)
	New(t, address).ForMinistack(port).Serve(address, Tool(t, "emulators/bin/ministack"))
	return address
}
