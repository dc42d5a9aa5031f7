package stage

import (
	"cmp"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

var (
	dev, stg = group.Ref{Cluster: "dev", Name: "web"}, group.Ref{Cluster: "stg", Name: "web"}
	channel  = release.ChannelOf(decisiontest.Group(group.Sizes{}).Nodegroup)
	build    = channel.Family().Build(decisiontest.NewRelease)
)

func ago(hours int) time.Time { return decisiontest.Now.Add(-time.Duration(hours) * time.Hour) }

// took is a period whose update began that many hours ago, and lasted one.
func took(name string, hours int) state.ReleasePeriod {
	return state.ReleasePeriod{Release: name, Began: ago(hours), Evidence: release.Evidence{Since: ago(hours - 1)}}
}

func peer(periods ...state.ReleasePeriod) decision.Peer {
	record := state.Baseline{Channel: channel, Periods: periods}
	return decision.Peer{Exists: true, Channel: channel, Record: record, Releases: []string{record.Current().Release}}
}

func follower(facts *decisiontest.Facts, assignments ...string) Follower {
	return FollowerOf(decisiontest.Input(facts, group.Sizes{}, assignments...))
}

// published is what another site sees of some groups of dev at the site test, which reported a while ago.
func published(facts *decisiontest.Facts, age time.Duration, refs ...group.Ref) *decisiontest.Facts {
	cluster := decision.RemoteCluster{Listed: decisiontest.Now.Add(-age)}
	for _, ref := range refs {
		r := ForHub(facts, cluster.Listed, ref)
		r.Group = r.Group.At("test")
		for i := range r.Blocks {
			r.Blocks[i].Leader = r.Group
		}
		cluster.Reports = append(cluster.Reports, r)
	}
	return &decisiontest.Facts{Hub: map[group.Ref]decision.RemoteCluster{{Site: "test", Cluster: "dev"}: cluster}}
}

func TestAFollowerJudgesALeaderAlikeHereAndAtAnotherSite(t *testing.T) {
	const older, ours, newer = decisiontest.OldRelease, decisiontest.NewRelease, "1.33.8-20260401"
	emptied := func(hours int) decision.Peer {
		period := took(ours, 9)
		period.EmptySince = ago(hours)
		return peer(period)
	}
	changed, updating := peer(took(ours, 9)), peer(took(ours, 9))
	changed.Releases, updating.Updating = []string{older}, ago(6)
	for name, test := range map[string]struct {
		leader decision.Peer
		waits  *condition.Entry
	}{
		"never ran it":           {peer(took(older, 9)), condition.NotSoakingYet},
		"soaking":                {peer(took(ours, 3)), condition.Soaking},
		"just soaked":            {peer(took(ours, 5)), nil},
		"moved on after soaking": {peer(took(ours, 9), took(newer, 2)), nil},
		"moved on too soon":      {peer(took(ours, 9), took(newer, 7)), condition.SoakCutShort},
		"is moving on too soon":  {updating, condition.SoakCutShort},
		"rolled back":            {peer(took(ours, 9), took(older, 2)), condition.LeaderRolledBack},
		"always empty":           {emptied(8), condition.EmptyLeader},
		"emptied after soaking":  {emptied(1), nil},
		"changed unseen":         {changed, condition.SoakUnsure},
	} {
		t.Run(name, func(t *testing.T) {
			facts := &decisiontest.Facts{Peers: map[group.Ref]decision.Peer{dev: test.leader}}
			want := decisiontest.Any(test.waits)
			decisiontest.Is(t, follower(facts, "after=dev/web", "soak=4h").Soaked(build), want)
			decisiontest.Is(t, follower(published(facts, 0, dev), "after=test:dev/web", "soak=4h").Soaked(build), want)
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
		if block, _ := follower(published(facts, 0, dev), "after=test:dev/web").Block(build); !block.Fired.Equal(test.want) {
			t.Errorf("%s: another site gets %+v; want a block from %v", name, block, test.want)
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
		"missing":        {decision.Peer{}, "release=latest", "no node group"},
		"a circle":       {peer(), "after=prod/web", "prod/web after dev/web after prod/web"},
		"another family": {other, "release=latest", string(channel.Family())},
		"missing alarm":  {peer(), "alarms=gone", `"gone"`},
	} {
		f := follower(&decisiontest.Facts{
			Peers:    map[group.Ref]decision.Peer{dev: test.leader},
			Settings: map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, test.set)},
		}, "after=dev/web")
		t.Run(name, func(t *testing.T) { decisiontest.Mentions(t, cmp.Or(f.Missing(), f.Fault()), test.want) })
	}
}

func TestTheAlarmThatCausedARollbackDoesNotBlockTheOlderBuild(t *testing.T) {
	for fired, blocked := range map[int]bool{6: false, 3: true} {
		facts := &decisiontest.Facts{
			Peers:    map[group.Ref]decision.Peer{dev: peer(took("1.33.8-20260401", 9), took(decisiontest.NewRelease, 5))},
			Settings: map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, "alarms=5xx")},
			Alarms:   map[string]group.Alarm{"5xx": {Exists: true, Firing: true, Since: ago(fired)}},
		}
		if _, got := follower(facts, "after=dev/web").Block(build); got != blocked {
			t.Errorf("an alarm from %d hours ago blocks the build: %t", fired, got)
		}
	}
}

func TestASoakCountsOnlyUpToTheLeadersLastReport(t *testing.T) {
	facts := &decisiontest.Facts{Peers: map[group.Ref]decision.Peer{dev: peer(took(decisiontest.NewRelease, 5))}}
	why := follower(published(facts, time.Minute, dev), "after=test:dev/web", "soak=4h").Soaked(build)
	decisiontest.Is(t, why, condition.Soaking.With("overdue", true))
}

func TestAReportThatCannotBeUsedIsASilence(t *testing.T) {
	theirs := &decisiontest.Facts{Peers: map[group.Ref]decision.Peer{dev: peer()}}
	down := &decisiontest.Facts{Hub: map[group.Ref]decision.RemoteCluster{{Site: "test", Cluster: "dev"}: {Trouble: "timeout"}}}
	chained := published(theirs, time.Hour, dev)
	chained.Peers = map[group.Ref]decision.Peer{stg: peer()}
	chained.Settings = map[group.Ref]settings.Settings{stg: decisiontest.Settings(stg, "after=test:dev/web")}
	silent := func(words string) *condition.Condition { return condition.NoReport.With("why", words) }
	for name, test := range map[string]struct {
		facts *decisiontest.Facts
		after string
		want  *condition.Condition
	}{
		"just fresh":         {published(theirs, condition.ReportLife, dev), "test:dev/web", nil},
		"just too old":       {published(theirs, condition.ReportLife+time.Second, dev), "test:dev/web", silent("last report")},
		"another name":       {published(theirs, 0, dev), "test:dev/api", silent("no report")},
		"another site":       {published(theirs, 0, dev), "tset:dev/*", silent("no report")},
		"an old list":        {published(theirs, time.Hour), "test:dev/*", silent("last report")},
		"the hub is down":    {down, "test:dev/web", silent("timeout")},
		"a stage further up": {chained, "stg/web", silent("test:dev/web")},
		"a local leader":     {down, "dev/web", nil},
	} {
		why := follower(test.facts, "after="+test.after).Unreported()
		t.Run(name, func(t *testing.T) { decisiontest.Is(t, why, test.want) })
	}
}

func TestAStarMeansTheEnrolledGroupsOfTheFollowersFamily(t *testing.T) {
	named := func(name string) group.Ref { return group.Ref{Cluster: "dev", Name: name} }
	api, idle, rocket := named("api"), named("idle"), named("rocket")
	for apiTook, waits := range map[string]bool{decisiontest.NewRelease: false, decisiontest.OldRelease: true} {
		facts := &decisiontest.Facts{
			Peers: map[group.Ref]decision.Peer{
				dev: peer(took(decisiontest.NewRelease, 9)), api: peer(took(apiTook, 9)), idle: peer(),
				rocket: {Exists: true, Channel: release.Channel{AMIType: "BOTTLEROCKET_x86_64", Kubernetes: "1.33"}},
			},
			Settings: map[group.Ref]settings.Settings{},
		}
		for _, ref := range []group.Ref{dev, api, rocket} {
			facts.Settings[ref] = decisiontest.Settings(ref, "release=latest")
		}
		var here, there *condition.Condition
		if waits {
			here, there = condition.NotSoakingYet.With("leader", api), condition.NotSoakingYet.With("leader", api.At("test"))
		}
		decisiontest.Is(t, follower(facts, "after=dev/*").Soaked(build), here)
		decisiontest.Is(t, follower(published(facts, 0, api, idle, rocket, dev), "after=test:dev/*").Soaked(build), there)
		decisiontest.Mentions(t, follower(published(facts, 0, idle, rocket), "after=test:dev/*").Fault(), "no group")
	}
}

func TestALeaderCountsForANewVersionOnceItHasSoakedIt(t *testing.T) {
	const ours, theirs = "1.34.2-20260304", "1.34.1-20260201"
	on := func(name string, hours int) state.ReleasePeriod {
		period := took(name, hours)
		period.Kubernetes = name[:4]
		return period
	}
	noVersion, noBuild := condition.NotSoakingYet.With("what", "Kubernetes 1.34"), condition.NotSoakingYet.With("what", "it")
	soaking := condition.Soaking.With("what", "Kubernetes 1.34")
	for name, test := range map[string]struct {
		leader         decision.Peer
		follows, other string
		waits          *condition.Condition
	}{
		"the build, on the old version": {peer(on(decisiontest.NewRelease, 9)), "latest", "", noVersion},
		"soaking the version":           {peer(on(decisiontest.NewRelease, 9), on(ours, 2)), "latest", "", soaking},
		"soaked":                        {peer(on(ours, 5)), "latest", "", nil},
		"on the version after it":       {peer(on("1.35.0-20260304", 5)), "latest", "", nil},
		"yet to take the build":         {peer(on(theirs, 9)), "latest", "", noBuild},
		"on another that we can take":   {peer(on(theirs, 9)), "off", theirs, noBuild},
		"on one that we never saw":      {peer(on(theirs, 9)), "off", "", nil},
	} {
		f := follower(&decisiontest.Facts{
			Peers:    map[group.Ref]decision.Peer{dev: test.leader},
			Settings: map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, "release="+test.follows)},
		}, "after=dev/web", "soak=4h")
		t.Run(name, func(t *testing.T) {
			decisiontest.Is(t, f.SoakedVersion("1.34", build, []release.Release{{Name: ours}, {Name: test.other}}), test.waits)
		})
	}
}

func TestOnlyAnAlarmOnTheNewVersionBlocksAMoveToIt(t *testing.T) {
	before, after := took(decisiontest.NewRelease, 9), took("1.34.2-20260304", 5)
	before.Kubernetes, after.Kubernetes = "1.33", "1.34"
	for name, test := range map[string]struct {
		fired   []int
		to      string
		blocked bool
	}{
		"on the old version": {[]int{7}, after.Release, false},
		"on both":            {[]int{7, 3}, after.Release, true},
		"an older build":     {[]int{3}, "1.34.1-20260201", true},
		"a newer build":      {[]int{3}, "1.34.2-20260311", false},
	} {
		facts := &decisiontest.Facts{
			Peers:    map[group.Ref]decision.Peer{dev: peer(before, after)},
			Settings: map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, "alarms=5xx")},
			Alarms:   map[string]group.Alarm{"5xx": {Exists: true}},
			Changes:  map[string][]group.AlarmChange{},
		}
		for _, hours := range test.fired {
			facts.Changes["5xx"] = append(facts.Changes["5xx"],
				group.AlarmChange{At: ago(hours), IsFiring: true}, group.AlarmChange{At: ago(hours - 1), WasFiring: true})
		}
		for _, f := range []Follower{follower(facts, "after=dev/web"), follower(published(facts, 0, dev), "after=test:dev/web")} {
			if _, blocked := f.BlockOnVersion("1.34", test.to); blocked != test.blocked {
				t.Errorf("%s, after %v: blocked is %t", name, f.self.After, blocked)
			}
		}
	}
}
