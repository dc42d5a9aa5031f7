package sweep

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/state"
)

const before, bad, since = "1.33.8-20260115", "1.33.8-20260304", "1.33.8-20260601"

var (
	leader, follower = group.Ref{Cluster: "dev", Name: "web"}, group.Ref{Cluster: "prod", Name: "web"}
	channel          = release.Channel{AMIType: "AL2023_x86_64_STANDARD", Kubernetes: "1.33"}
)

func ran(releases ...string) (s state.State) {
	s.Baseline.Channel = channel
	for _, name := range releases {
		s.Baseline.Ran(state.ReleasePeriod{Release: name, Kubernetes: channel.Kubernetes}, time.Time{})
	}
	return s
}

type edit func(*Reach, *release.Block)

func runs(ref group.Ref, releases ...string) edit {
	return func(r *Reach, _ *release.Block) { r.Groups[ref] = ran(releases...) }
}

func cleared(ago time.Duration) edit {
	return func(r *Reach, b *release.Block) { b.Cleared = r.Now.Add(-ago) }
}

func halts(place group.Ref, kubernetes string) edit {
	return func(_ *Reach, b *release.Block) { b.Halts, b.Kubernetes = place, kubernetes }
}

func recent(r *Reach, b *release.Block)       { b.Fired = r.Now.Add(-blocksKept + time.Hour) }
func forgotten(r *Reach, _ *release.Block)    { r.Releases = nil }
func ofAType(_ *Reach, b *release.Block)      { b.Build, b.Release = "m7g.large", "m7g.large" }
func remoteBehind(r *Reach, _ *release.Block) { r.Followers = state.SoakRequests{{Runs: before}} }

func gone(r *Reach, _ *release.Block) {
	stored := r.Groups[follower]
	stored.Baseline.Channel = release.Channel{}
	r.Groups[follower] = stored
}

var blockCases = map[string]struct {
	edits []edit
	spent bool
}{
	"every group is past it":                  {spent: true},
	"it is recent":                            {edits: []edit{recent}},
	"a group is behind":                       {edits: []edit{runs(follower, before)}},
	"a group that is gone was behind":         {edits: []edit{runs(follower, before), gone}, spent: true},
	"a group of another family":               {edits: []edit{runs(follower, "1.19.2-29cc92cc")}, spent: true},
	"a follower at another site is behind":    {edits: []edit{remoteBehind}},
	"a group has a period on it":              {edits: []edit{runs(follower, bad, since)}},
	"latest can't choose it":                  {edits: []edit{runs(follower, before), forgotten}, spent: true},
	"a halt that could hold a pin":            {edits: []edit{runs(follower, before), forgotten, halts(group.Fleet, "")}},
	"a halt on a version that is to come":     {edits: []edit{forgotten, halts(group.Fleet, "1.34")}},
	"a halt on a version that all have":       {edits: []edit{halts(group.Fleet, "1.33")}, spent: true},
	"a halt on an instance type":              {edits: []edit{ofAType, halts(follower, "")}},
	"the same, for a group that is gone":      {edits: []edit{ofAType, halts(follower, ""), gone}, spent: true},
	"cleared lately":                          {edits: []edit{cleared(time.Hour)}},
	"cleared long ago":                        {edits: []edit{cleared(blocksKept), runs(follower, before)}, spent: true},
	"cleared, and its period could set again": {edits: []edit{cleared(blocksKept), runs(leader, bad, since)}},
}

func TestWhichBlocksAreSpent(t *testing.T) {
	for name, test := range blockCases {
		t.Run(name, func(t *testing.T) {
			r := Reach{
				Now: time.Date(2026, time.July, 1, 0, 0, 0, 0, time.UTC), Groups: map[group.Ref]state.State{leader: ran(since), follower: ran(since)},
				Releases: map[release.Channel]release.History{channel: {Releases: []release.Release{{Name: since}, {Name: bad}}}},
			}
			b := release.Block{Leader: leader, Build: release.BuildOf(bad), Release: bad, Fired: release.Built(bad)}
			for _, edit := range test.edits {
				edit(&r, &b)
			}
			simtest.Equal(t, "whether the block is spent", r.Spent(b), test.spent)
		})
	}
}
