package terminal

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func plainPage(t *testing.T, width int) (*Page, *strings.Builder) {
	t.Helper()
	t.Setenv("NO_COLOR", "1")
	var out strings.Builder
	p := New(&out)
	p.Width = width
	return p, &out
}

func TestTableWrapsItsLastColumnAtSpaces(t *testing.T) {
	p, out := plainPage(t, 40)
	p.Table(Header("NAME", "TEXT"),
		Row{Strong.Text("日本"), Bad.Text("the group is to move to 1.33.8-20260304 soon")},
		Row{Normal.Text("a\tb"), {}})
	want := "NAME  TEXT\n日本  the group is to move to\n      1.33.8-20260304 soon\na\\tb\n"
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestPinnedLineIsCutToFitAndErasedByTheNext(t *testing.T) {
	p, out := plainPage(t, 31)
	p.Pin(Busy.Text(Bar(1, 3)), Normal.Text("1 of 3 nodes"))
	p.Say(Normal, "done")
	if diff := cmp.Diff("████████░░░░░░░░░░░░░░░░  1 of\r\x1b[2Kdone\n", out.String()); diff != "" {
		t.Error(diff)
	}
}
