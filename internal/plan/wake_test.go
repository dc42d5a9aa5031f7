package plan

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

func leaderHasJustUpdated(f *fixture) {
	channel := release.ChannelOf(f.live.Nodegroup)
	record := state.Baseline{Channel: channel}
	record.Ran(state.ReleasePeriod{Release: newRelease, Began: f.now}, f.now)
	f.facts.Peers = map[group.Ref]decision.Peer{
		{Cluster: "dev", Name: "web"}: {Exists: true, Channel: channel, Record: record, Releases: []string{newRelease}},
	}
}

func budgetAllowsNothing(f *fixture) { f.cluster.Inspection.Obstacles = []string{"budget shop/cart"} }

func noticeUndelivered(f *fixture) {
	f.state.Notified.Postpone(notice.New(f.now.Add(-8*time.Minute), web, notice.Scaled, ""), []notice.Destination{notice.Mail}, f.now)
}

func cordonsLeft(f *fixture) { f.state.Removal.Cordoned = true }

func maxLeftRaised(f *fixture) {
	f.state.Leftover.Max = &state.LeftoverMax{ASG: f.live.ASG.Name, Before: 4, Raised: 6, Fits: new(4)}
}

func TestEveryDeadlineWakesTheGroup(t *testing.T) {
	latest, refuses := write("release=latest"), answers(machine.Refused)
	for name, test := range map[string]struct {
		given script
		// want counts from Monday at 09:00, when the release came out. It is zero if time alone changes nothing.
		want time.Duration
	}{
		"an idle group":     {script{write("enroll=on")}, 0},
		"a finished update": {script{latest}, 0},
		"a pause":           {script{latest, write("paused=on")}, 24 * time.Hour},
		"an alarm":          {script{latest, alarmFires}, 24 * time.Hour},
		"a window":          {script{latest, writeOne(settings.Window, "Mon 11:00-12:00")}, 2 * time.Hour},
		"a freeze":          {script{latest, write("freeze=2026-03-02")}, 15 * time.Hour},
		"a window after a freeze": {
			script{latest, write("freeze=2026-03-02"), writeOne(settings.Window, "Mon,Tue 11:00-12:00")}, 26 * time.Hour,
		},
		"min-age":                 {script{latest, write("min-age=3h")}, 3 * time.Hour},
		"a soak":                  {script{leaderHasJustUpdated, latest, write("after=dev/web soak=4h")}, 4 * time.Hour},
		"the next try":            {script{refuses, latest}, time.Hour},
		"a refused edit":          {script{refuses, write("max=9")}, 10 * time.Minute},
		"a desired that lapses":   {script{write("desired=5 paused=on")}, 15 * time.Minute},
		"awaited nodes":           {script{write("desired=5"), ran, lastNodePending}, 10 * time.Minute},
		"an undo that is put off": {script{replacing(state.Reverting), replacementIs(group.DeleteFailed)}, time.Hour},
		"one whose group is not enrolled": {
			script{replacing(state.Reverting), replacementIs(group.DeleteFailed), write("enroll=off")}, time.Hour,
		},
		"the cluster's next check": {script{budgetAllowsNothing, latest, write("drain=on")}, 14 * time.Minute},
		"an undelivered notice":    {script{write("enroll=on"), noticeUndelivered}, 8 * time.Minute},
		"cordons that are left":    {script{write("enroll=on"), cordonsLeft, refuses}, 4 * time.Minute},
		"a max that is left":       {script{write("enroll=on"), maxLeftRaised, refuses}, 10 * time.Minute},
		"the earlier of two":       {script{refuses, latest, write("min-age=3h max=9")}, 10 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, sizes(2, 3, 6))
			f.now = installed
			test.given.play(f)
			f.run()
			wake := f.decide().Wake
			if test.want == 0 && wake.IsZero() {
				return
			}
			// The execution itself takes some seconds.
			if got := wake.Sub(installed).Truncate(time.Minute); got != test.want {
				t.Fatalf("it wakes at %v; want after %v", wake, test.want)
			}
			for at, want := range map[time.Time]bool{wake.Add(-time.Second): false, wake: true} {
				f.now = at
				if action := f.decide(); action.NeedsExecution(f.state) != want {
					t.Errorf("%v before it wakes, the step is %s: %s", wake.Sub(at), action.Step, action.Reason)
				}
			}
		})
	}
}
