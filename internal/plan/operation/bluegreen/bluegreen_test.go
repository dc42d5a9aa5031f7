package bluegreen

import (
	"flag"
	"os"
	"regexp"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	os.Exit(m.Run())
}

func TestTheNameIsNewAndOneThatEKSTakes(t *testing.T) {
	accepted := regexp.MustCompile(`^[0-9A-Za-z][A-Za-z0-9_-]{0,62}$`)
	now := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		// A nodetend:name tag can be anything that a parameter's path takes.
		ref := group.Ref{Cluster: "prod", Name: rapid.StringMatching(`[A-Za-z0-9_.-]{1,100}`).Draw(t, "name")}
		if name := Name(ref, now); !accepted.MatchString(name) || name == Name(ref, now.Add(time.Second)) {
			t.Fatalf("the replacement of %s is %s", ref.Name, name)
		}
	})
}
