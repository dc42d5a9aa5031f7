package repository_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

const root = "../.."

var checkout = os.DirFS(root)

// eachFile visits the project's own files. It does not ask git, which a copy of the sources may be without.
func eachFile(t *testing.T, visit func(file string)) {
	t.Helper()
	made := []string{".git", ".tools", ".aws-sam", ".terraform", "node_modules", "dist", "nodetend-stack"}
	simtest.Must(t, fs.WalkDir(checkout, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(made, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			visit(file)
		}
		return nil
	}))
}

func eachLine(t *testing.T, visit func(file, line string)) {
	t.Helper()
	eachFile(t, func(file string) {
		text, err := fs.ReadFile(checkout, file)
		simtest.Must(t, err)
		if slices.Contains(text, 0) {
			return // A program that someone has built here names its own packages.
		}
		for line := range strings.Lines(string(text)) {
			visit(file, strings.TrimSpace(line))
		}
	})
}

// Whoever registers the module path's owner on GitHub would choose what people deploy.
func TestTheModulePathIsNeverAnAddress(t *testing.T) {
	t.Parallel()
	const owner = "nodetend"
	const module = `github\.com/` + owner + `/nodetend`
	address := regexp.MustCompile(`(?i)github(usercontent)?\.com[/:](repos/)?` + owner + `\b`)
	// These are the ways in which each kind of file names a package.
	packageNames := map[string]*regexp.Regexp{
		".go":           regexp.MustCompile(`^(import )?(\w+ )?"` + module + `[\w/]*"$`),
		"go.mod":        regexp.MustCompile(`^module ` + module + `$`),
		"Makefile":      regexp.MustCompile(`-X ` + module + `/internal/`),
		".golangci.yml": regexp.MustCompile(`(pkg: |local-prefixes: \[)` + module),

		"functions/drain/go.mod": regexp.MustCompile(`^(module |replace )?` + module + `(/functions/drain| v0\.0\.0| => \.\./\.\.)$`),
	}
	imports := 0
	eachLine(t, func(file, line string) {
		if !strings.Contains(strings.ToLower(line), "github") {
			return
		}
		for _, kind := range []string{file, path.Ext(file)} {
			if name := packageNames[kind]; name != nil && name.MatchString(line) {
				line = name.ReplaceAllString(line, "")
				imports++
			}
		}
		if address.MatchString(line) {
			t.Errorf("%s names an address that is not the project's: %s", file, line)
		}
	})
	simtest.Equal(t, "whether any import was seen", imports > 0, true)
}

// GitHub's runners have dropped Node 20.
// https://github.blog/changelog/2025-09-19-deprecation-of-node-20-on-github-actions-runners/
func TestEveryActionRunsOnNode24(t *testing.T) {
	t.Parallel()
	firstOnNode24 := map[string]int{
		"actions/checkout": 5, "actions/setup-go": 6, "actions/upload-artifact": 6, "actions/download-artifact": 7,
		"aws-actions/configure-aws-credentials": 6,
	}
	for _, file := range []string{".github/workflows/release.yml", "examples/settings/github-workflow.yaml"} {
		text, err := fs.ReadFile(checkout, file)
		simtest.Must(t, err)
		for _, use := range regexp.MustCompile(`uses: (\S+)@v?(\w+)`).FindAllStringSubmatch(string(text), -1) {
			major, err := strconv.Atoi(use[2])
			first, known := firstOnNode24[use[1]]
			if err != nil || !known || major < first {
				t.Errorf("%s %s, which is not known to run on Node 24", file, use[0])
			}
		}
	}
}
