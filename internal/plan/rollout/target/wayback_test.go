package target

import (
	"testing"

	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/state"
)

func TestTheWayBackPassesOverABlockedBuildIfItCan(t *testing.T) {
	for name, test := range map[string]struct {
		set  string
		undo bool
		want string
	}{
		"there is an older one":       {want: oldest},
		"that is denied":              {set: "deny=" + oldest, want: running},
		"the group has not yet moved": {undo: true, want: running},
	} {
		t.Run(name, func(t *testing.T) {
			r := request(test.set, func(r *gate.Request, f *decisiontest.Facts) {
				f.Stored = []release.Block{{Leader: r.Ref, Build: release.BuildOf(running), Fired: r.Now}}
			})
			back := WayBack{
				Ran: state.ReleasePeriods{{Release: oldest}, {Release: running}, {Release: newest}}, From: newest,
				Channel: release.ChannelOf(r.Group), Barred: r.Settings.Denies, Undo: test.undo,
			}
			if got := back.Best(r.Input); got != test.want {
				t.Errorf("it goes back to %s; want %s", got, test.want)
			}
		})
	}
}
