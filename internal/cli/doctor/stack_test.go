package doctor

import (
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/version"
)

func TestReleasesAreCompared(t *testing.T) {
	t.Parallel()
	released, local := version.Version{Name: "v1.2.0"}, version.Version{Name: "(devel)", FromCheckout: true}
	for _, c := range []struct {
		stack string
		cli   version.Version
		want  string
	}{
		{"v1.2.0", released, "ok: The stack and this command line are both v1.2.0."},
		{"v1.2.0", version.Version{Name: "v1.2.0", FromCheckout: true}, "ok: The stack and this command line are both v1.2.0."},
		{"v1.3.0", released, "note: The stack is v1.3.0, and this command line is v1.2.0."},
		{"v1.2.0", local, "note: The stack is v1.2.0, and this command line is (devel)."},
		{version.Checkout, released, "note: The stack was built from a checkout, so it may differ from this command line, which is v1.2.0."},
		{version.Checkout, local, ""},
	} {
		var said []string
		for _, f := range compareReleases(c.stack, c.cli) {
			said = append(said, string(f.Status)+": "+f.Message)
			if (f.Fix == "") != (f.Status == OK) {
				t.Errorf("%q has the fix %q", f.Message, f.Fix)
			}
		}
		if got := strings.Join(said, "\n"); got != c.want {
			t.Errorf("the stack %q and %+v give %q; want %q", c.stack, c.cli, got, c.want)
		}
	}
}
