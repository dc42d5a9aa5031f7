package repository_test

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*?)\s*$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryRelativeLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	pages := 0
	eachFile(t, func(file string) {
		if path.Ext(file) != ".md" {
			return
		}
		pages++
		for _, target := range brokenLinks(t, checkout, file) {
			t.Errorf("%s links to %s, which does not exist", file, target)
		}
	})
	simtest.Equal(t, "whether any page was seen", pages > 0, true)
}

func TestBrokenLinksAreFound(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{
		"README.md": {Data: []byte("# Top\n## `--wait`, or not?\n## Top\n```sh\n# comment\n```\n")},
		"docs/page.md": {Data: []byte("# Here\n" +
			"[a](#here) [b](../README.md#--wait-or-not) [c](../README.md#top-1) [d](../docs/) [e](https://example.com) `[f](code)`\n" +
			"[`g`](README.md) [h](#top) [i](../README.md#comment) [j](../../README.md) [k](../docs#here)\n")},
	}
	want := []string{"README.md", "#top", "../README.md#comment", "../../README.md", "../docs#here"}
	simtest.Equal(t, "the broken links", brokenLinks(t, files, "docs/page.md"), want)
}

func brokenLinks(t *testing.T, files fs.FS, page string) []string {
	t.Helper()
	text, err := fs.ReadFile(files, page)
	simtest.Must(t, err)
	prose := codeSpan.ReplaceAll(codeBlock.ReplaceAll(text, nil), nil)

	var broken []string
	for _, match := range link.FindAllSubmatch(prose, -1) {
		target := string(match[1])
		isAddress := strings.Contains(target, ":")
		if !isAddress && !leadsSomewhere(files, page, target) {
			broken = append(broken, target)
		}
	}
	return broken
}

func leadsSomewhere(files fs.FS, page, target string) bool {
	relative, anchor, _ := strings.Cut(target, "#")
	file := page
	if relative != "" {
		file = path.Join(path.Dir(page), relative)
	}
	if anchor == "" {
		_, err := fs.Stat(files, file)
		return err == nil
	}
	text, err := fs.ReadFile(files, file)
	return err == nil && anchors(text)[anchor]
}

// anchors names a page's headings as GitHub does, which numbers those that repeat.
func anchors(page []byte) map[string]bool {
	found := map[string]bool{}
	for _, match := range heading.FindAllSubmatch(codeBlock.ReplaceAll(page, nil), -1) {
		words := punctuation.ReplaceAll(link.ReplaceAll(match[1], nil), nil)
		name := strings.ReplaceAll(strings.ToLower(string(words)), " ", "-")
		anchor := name
		for repeat := 1; found[anchor]; repeat++ {
			anchor = fmt.Sprintf("%s-%d", name, repeat)
		}
		found[anchor] = true
	}
	return found
}
