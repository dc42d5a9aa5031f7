package stage

import (
	"cmp"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/decision"
	"github.com/nodetend/nodetend/internal/rules/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
)

var (
	dev, stg = group.Ref{Cluster: "dev", Name: "web"}, group.Ref{Cluster: "stg", Name: "web"}
	channel  = release.ChannelOf(decisiontest.Group(group.Sizes{}).Nodegroup)
	build    = channel.Family().Build(decisiontest.NewRelease)
)

func ago(hours int) time.Time { return decisiontest.Now.Add(-time.Duration(hours) * time.Hour) }

// took is a period whose update began that many hours ago, and lasted one.
func took(name string, hours int) baseline.ReleasePeriod {
	return baseline.ReleasePeriod{Release: name, Began: ago(hours), Since: ago(hours - 1)}
}

func peer(periods ...baseline.ReleasePeriod) decision.Peer {
	record := baseline.Record{Channel: channel, Periods: periods}
	return decision.Peer{Exists: true, Channel: channel, Record: record, Releases: []string{record.Current().Release}}
}

func follower(facts *decisiontest.Facts, assignments ...string) Follower {
	return FollowerOf(decisiontest.Input(facts, group.Sizes{}, assignments...))
}

func TestALeadersVerdictAndWhatItsFollowerMakesOfIt(t *testing.T) {
	const older, ours, newer = decisiontest.OldRelease, decisiontest.NewRelease, "1.33.8-20260401"
	emptied := func(hours int) decision.Peer {
		period := took(ours, 9)
		period.EmptySince = ago(hours)
		return peer(period)
	}
	changed, updating := peer(took(ours, 9)), peer(took(ours, 9))
	changed.Releases, updating.Updating = []string{older}, ago(6)
	for name, test := range map[string]struct {
		leader  decision.Peer
		verdict Verdict
		hours   int
		waits   string
	}{
		"never ran it":           {peer(took(older, 9)), NotRun, 0, "has not run it"},
		"soaking":                {peer(took(ours, 3)), Running, 2, "soaking on dev/web"},
		"just soaked":            {peer(took(ours, 5)), Running, 4, ""},
		"moved on after soaking": {peer(took(ours, 9), took(newer, 2)), MovedOn, 6, ""},
		"moved on too soon":      {peer(took(ours, 9), took(newer, 7)), MovedOn, 1, "moved on before"},
		"is moving on too soon":  {updating, MovedOn, 2, "moved on before"},
		"rolled back":            {peer(took(ours, 9), took(older, 2)), RolledBack, 6, "rolled back"},
		"always empty":           {emptied(8), Empty, 0, "has no node"},
		"emptied after soaking":  {emptied(1), Empty, 7, ""},
		"changed unseen":         {changed, Unsure, 8, "yet to be looked at"},
	} {
		t.Run(name, func(t *testing.T) {
			f := follower(&decisiontest.Facts{Peers: map[group.Ref]decision.Peer{dev: test.leader}}, "after=dev/web", "soak=4h")
			if report := f.Report(dev, build); report.Verdict != test.verdict || report.Healthy != time.Duration(test.hours)*time.Hour {
				t.Errorf("the verdict is %q after %v", report.Verdict, report.Healthy)
			}
			decisiontest.Says(t, f.Soaked(decisiontest.Now, build), test.waits)
		})
	}
}

func TestAnAlarmTwoStagesUpBlocksTheBuildThatItFiredOn(t *testing.T) {
	fired := func(hours int) []group.AlarmChange {
		return []group.AlarmChange{{At: ago(hours), IsFiring: true}}
	}
	cleared := []release.Block{{Leader: dev, Build: build, Fired: ago(6), Cleared: ago(5)}}
	for name, test := range map[string]struct {
		changes []group.AlarmChange
		firing  bool
		stored  []release.Block
		want    time.Time
	}{
		"quiet":                     {},
		"before the update":         {changes: fired(10)},
		"while it ran":              {changes: fired(6), want: ago(6)},
		"after it moved on":         {changes: fired(1), firing: true},
		"firing all along":          {firing: true, want: ago(9)},
		"firing when it began":      {changes: []group.AlarmChange{{At: ago(7), WasFiring: true}}, want: ago(9)},
		"forgotten by CloudWatch":   {stored: []release.Block{{Leader: dev, Build: build, Fired: ago(6)}}, want: ago(6)},
		"stored for another build":  {stored: []release.Block{{Leader: dev, Build: "other", Fired: ago(6)}}},
		"unblocked":                 {changes: fired(6), stored: cleared},
		"unblocked, and fired anew": {changes: fired(4), stored: cleared, want: ago(4)},
	} {
		facts := &decisiontest.Facts{
			Peers: map[group.Ref]decision.Peer{dev: peer(took(decisiontest.NewRelease, 9), took("1.33.8-20260401", 2))},
			Settings: map[group.Ref]settings.Settings{
				dev: decisiontest.Settings(dev, "alarms=5xx"), stg: decisiontest.Settings(stg, "after=dev/web"),
			},
			Alarms:  map[string]group.Alarm{"5xx": {Exists: true, Firing: test.firing}},
			Changes: map[string][]group.AlarmChange{"5xx": test.changes},
			Stored:  test.stored,
		}
		if block, blocked := follower(facts, "after=stg/web").Block(build); blocked == test.want.IsZero() || !block.Fired.Equal(test.want) {
			t.Errorf("%s: got %+v, %v; want a block from %v", name, block, blocked, test.want)
		}
	}
}

func TestLeadersThatCannotGoFirst(t *testing.T) {
	other := decision.Peer{Exists: true, Channel: release.Channel{AMIType: "BOTTLEROCKET_x86_64", Kubernetes: "1.33"}}
	for name, test := range map[string]struct {
		leader    decision.Peer
		set, want string
	}{
		"sound":          {peer(), "release=latest", ""},
		"missing":        {decision.Peer{}, "release=latest", "there is no node group dev/web"},
		"a circle":       {peer(), "after=prod/web", "the order goes in a circle: prod/web after dev/web after prod/web"},
		"another family": {other, "release=latest", "dev/web does not run " + string(channel.Family()) + " releases"},
		"missing alarm":  {peer(), "alarms=gone", `the alarm "gone" of dev/web does not exist`},
	} {
		f := follower(&decisiontest.Facts{
			Peers:    map[group.Ref]decision.Peer{dev: test.leader},
			Settings: map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, test.set)},
		}, "after=dev/web")
		if got := cmp.Or(f.Missing(), f.Fault()); got != test.want {
			t.Errorf("%s: got %q; want %q", name, got, test.want)
		}
	}
}
