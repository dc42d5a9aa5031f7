package gate

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/state"
)

const behind = "1.32.9-20251201"

// followed has the group run its release for an hour, of the day that a follower needs.
func followed(r *Request, f *decisiontest.Facts) {
	since := r.Now.Add(-time.Hour)
	r.Baseline.Ran(state.ReleasePeriod{Release: r.Group.Release, Began: since}, since)
	f.Known = []release.Release{{Name: decisiontest.NewRelease}, {Name: r.Group.Release}}
	f.Soaks = state.SoakRequests{{Leaders: []group.Ref{r.Ref}, Soak: 24 * time.Hour, Runs: behind, Seen: r.Now}}
	f.Soaks[0].From = group.ClusterScope("eu")
}

func asks(edit func(*state.SoakRequest)) setup {
	return func(_ *Request, f *decisiontest.Facts) { edit(&f.Soaks[0]) }
}

func emptyFor(d time.Duration) setup {
	return func(r *Request, _ *decisiontest.Facts) { r.Baseline.Periods[0].EmptySince = r.Now.Add(-d) }
}

func asleep(r *Request, f *decisiontest.Facts) {
	r.Settings = decisiontest.Settings(r.Ref, "release=latest", "schedule=Mon 10:00-18:00 desired=1")
	emptyFor(time.Minute)(r, f)
}

func twoFollowers(_ *Request, f *decisiontest.Facts) {
	f.Soaks = append(f.Soaks, f.Soaks[0])
	f.Soaks[1].Soak *= 2
}

func ownBuildBlocked(r *Request, f *decisiontest.Facts) {
	f.Stored = []release.Block{{Leader: r.Ref, Build: "20260115", Alarm: "quiet"}}
}

// lacksData takes the alarm's data away 20 minutes ago, and brings it back after a time, unless that is 0.
func lacksData(lasted time.Duration) setup {
	return func(r *Request, f *decisiontest.Facts) {
		from := r.Now.Add(-20 * time.Minute)
		f.Alarms["quiet"] = group.Alarm{Exists: true, NoData: lasted == 0, Since: from.Add(lasted)}
		f.Changes = map[string][]group.AlarmChange{"quiet": {{At: from, HasNoData: true}}}
		if lasted > 0 {
			f.Changes["quiet"] = append(f.Changes["quiet"], group.AlarmChange{At: from.Add(lasted), HadNoData: true})
		}
	}
}

func newVersion(name string) setup {
	return func(r *Request, _ *decisiontest.Facts) { r.Change.Kubernetes, r.Change.Release = "1.34", name }
}

const rest, noEnd = "23h0m0s", "no end"

var leaderCases = map[string]struct {
	set   string
	setup setup
	stays string
}{
	"for the longest soak":           {setup: twoFollowers, stays: "47h0m0s"},
	"for a follower of cluster/*":    {setup: asks(func(s *state.SoakRequest) { s.Leaders[0].Name = group.Every }), stays: rest},
	"for one pinned to its build":    {setup: asks(func(s *state.SoakRequest) { s.Pin = "1.32.9-20260115" }), stays: rest},
	"for one that was just missed":   {setup: asks(func(s *state.SoakRequest) { s.Seen = s.Seen.Add(-time.Hour) }), stays: rest},
	"on an expedited build":          {set: "expedite=20260115", stays: rest},
	"while its alarm has no data":    {set: "alarms=quiet", setup: lacksData(0), stays: noEnd},
	"longer after a gap in the data": {set: "alarms=quiet", setup: lacksData(10 * time.Minute), stays: "23h10m0s"},
	"past the schedule's next start": {setup: asleep, stays: "24h1m0s"},
	"while it has no nodes":          {setup: emptyFor(time.Minute), stays: noEnd},
	"before a new version's build":   {setup: newVersion("1.34.1-20260304"), stays: rest},

	"not once the soak is done":      {setup: asks(func(s *state.SoakRequest) { s.Soak = time.Hour })},
	"not for another's follower":     {setup: asks(func(s *state.SoakRequest) { s.Leaders[0].Name = "api" })},
	"not for a namesake's follower":  {setup: asks(func(s *state.SoakRequest) { s.Leaders[0].Site = "test" })},
	"not for one that has the build": {setup: asks(func(s *state.SoakRequest) { s.Runs = "1.32.9-20260115" })},
	"not for another family":         {setup: asks(func(s *state.SoakRequest) { s.Runs = "1.19.2-29cc92cc" })},
	"not for one pinned elsewhere":   {setup: asks(func(s *state.SoakRequest) { s.Pin = "1.32.9-20260304" })},
	"not for one that refuses it":    {setup: asks(func(s *state.SoakRequest) { s.Refused = []string{"20260115"} })},
	"not for one that is gone":       {setup: asks(func(s *state.SoakRequest) { s.Seen = s.Seen.Add(-state.SoakRequestLife) })},
	"not before an expedited build":  {set: "expedite=20260304"},
	"not against a pin":              {set: "release=" + decisiontest.NewRelease},
	"not on a denied build":          {set: "deny=20260115"},
	"not on a blocked build":         {set: "alarms=quiet", setup: ownBuildBlocked},
	"not on a withdrawn build":       {setup: func(_ *Request, f *decisiontest.Facts) { f.Known[1].Withdrawn = true }},
	"not if it must go back":         {setup: func(r *Request, _ *decisiontest.Facts) { r.Change.Backward = true }},
	"not if it never had nodes":      {setup: emptyFor(time.Hour)},
	"not if it keeps its build":      {setup: newVersion("1.34.1-20260115")},
}

func TestALeaderStays(t *testing.T) {
	for name, test := range leaderCases {
		t.Run(name, func(t *testing.T) {
			r, facts := request(strings.Fields(test.set)...)
			followed(&r, facts)
			if test.setup != nil {
				test.setup(&r, facts)
			}
			var stays string
			why := followersSoaked(r)
			switch {
			case why == nil:
			case why.Until.IsZero():
				stays = noEnd
			default:
				stays = why.Until.Sub(r.Now).String()
			}
			simtest.Equal(t, "how long it stays", stays, test.stays)
		})
	}
}

func TestWhatAFollowerNeeds(t *testing.T) {
	for name, test := range map[string]struct {
		set   string
		setup setup
		needs bool
	}{
		"on latest":           {needs: true},
		"paused":              {set: "paused=on", needs: true},
		"pinned to the build": {set: "release=" + decisiontest.NewRelease, needs: true},
		"pinned where it is":  {set: "release=" + decisiontest.OldRelease},
		"taking no releases":  {set: "release=off"},
		"not enrolled":        {set: "enroll=off"},
		"denying the build":   {set: "deny=20260304"},
		"halted on the build": {setup: halted(group.ClusterScope("prod"), 0)},
	} {
		t.Run(name, func(t *testing.T) {
			r, facts := request(strings.Fields("after=dev/web " + test.set)...)
			facts.Known = []release.Release{{Name: decisiontest.NewRelease}}
			if test.setup != nil {
				test.setup(&r, facts)
			}
			simtest.Equal(t, "whether it needs the build", SoakRequest(r).Needs(dev, decisiontest.NewRelease), test.needs)
		})
	}
}
