package shell

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"
)

// Values for the Makefile's BUILD_LAMBDA, which would compile every dependency again for arm64.
const (
	// ForThisMachine suits ministack, which ignores the architecture that a template names.
	ForThisMachine = "go build -tags lambda.norpc -ldflags=-s"
	// Stubs are for a test that runs no function. Each is a copy of its function's main.go.
	Stubs = "../../test/conformance/testdata/stub-build"
)

// Archive has make build the release archive, and returns its path.
func Archive(t *testing.T, release, build string) string {
	t.Helper()
	dist := t.TempDir()
	archive := filepath.Join(dist, "nodetend-stack.zip")
	New(t, "").In(Root(t)).Run("make", archive, "DIST="+dist, "VERSION="+release, "BUILD_LAMBDA="+build)
	return archive
}

// Unpack returns the archive's folder, outside the checkout.
func Unpack(t *testing.T, archive string) string {
	t.Helper()
	files, err := zip.OpenReader(archive)
	must(t, err)
	defer func() { must(t, files.Close()) }()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	return filepath.Join(dir, "nodetend-stack")
}
