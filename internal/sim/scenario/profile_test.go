package scenario

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

const oneGroup = "groups: {prod/web: {size: 1/2/4}}\n"

func TestKeysWinOverTheProfile(t *testing.T) {
	// Both keys have the default profile's values, which must not be mistaken for absent ones.
	for _, keys := range []string{"profile: observed, tail: 30s, restores-size: false", "tail: 30s, restores-size: false, profile: Observed"} {
		s := mustRead(t, oneGroup+"eks: {"+keys+"}")
		for _, p := range []Profile{Observed, Slow, Documented, Observed} {
			want := p.values()
			want.Tail, want.RestoresSize = Duration(30*time.Second), false
			if p != s.EKS.Profile {
				s.UseProfile(p)
			}
			simtest.Equal(t, keys+" under "+string(p), s.EKS, want)
		}
	}
}

func TestAProfileSetInCodeIsWrittenByName(t *testing.T) {
	s := New()
	s.Groups = Map[Group]{{"prod/web", NewGroup(Size{1, 2, 4})}}
	s.EKS.CloudTrail = true
	s.UseProfile(Observed)
	s.EKS.RestoresSize = false
	var written strings.Builder
	simtest.Must(t, s.Write(&written))
	keys, _, _ := strings.Cut(written.String(), "groups:")
	simtest.Equal(t, "file", keys, "eks:\n  profile: observed\n  restores-size: false\n  cloudtrail: true\n")
	simtest.Equal(t, "values", mustRead(t, written.String()).EKS, s.EKS)
}
