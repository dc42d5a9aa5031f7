package gate

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const always = Choosing | Starting | Admitting | Continuing | Resuming

var dev = group.Ref{Cluster: "dev", Name: "web"}

// request is for the new release, which came out an hour ago and which dev/web has run for half of that.
func request(assignments ...string) (Request, *decisiontest.Facts) {
	facts := &decisiontest.Facts{Alarms: map[string]group.Alarm{"quiet": {Exists: true}, "loud": {Exists: true, Firing: true}}}
	in := decisiontest.Input(facts, decisiontest.Sizes(2, 3, 6), append([]string{"release=latest"}, assignments...)...)
	name, channel, since := decisiontest.NewRelease, release.ChannelOf(in.Group), in.Now.Add(-30*time.Minute)
	record := state.Baseline{Channel: channel}
	record.Ran(state.ReleasePeriod{Release: name, Began: since}, since)
	facts.Peers = map[group.Ref]decision.Peer{dev: {Exists: true, Channel: channel, Record: record, Releases: []string{name}}}
	c := change.Change{Kind: change.InPlace, To: name, Release: name, Goal: "goal", Published: in.Now.Add(-time.Hour)}
	left := leftover.Restorer{Leftover: &state.Leftover{}}
	return Request{Input: in, Change: c, History: &state.History{}, Baseline: &state.Baseline{}, Leftover: left}, facts
}

type setup func(*Request, *decisiontest.Facts)

func tried(tries state.Tries, ago time.Duration) setup {
	return func(r *Request, _ *decisiontest.Facts) {
		tries.Goal, tries.Last = "goal", r.Now.Add(-ago)
		r.History.Record(tries)
	}
}

func failedToJoin(ago time.Duration) setup {
	return func(r *Request, f *decisiontest.Facts) {
		f.Failures = []decision.JoinFailure{{Group: group.Ref{Cluster: "prod", Name: "api"}, Build: r.Change.Build(), At: r.Now.Add(-ago)}}
	}
}

func asg(kind change.Kind, edit func(*group.ASG)) setup {
	return func(r *Request, _ *decisiontest.Facts) { r.Change.Kind = kind; edit(&r.ASG) }
}

func protect(a *group.ASG) { a.Instances[0].Protected = true }

func updating(names ...string) setup {
	return func(_ *Request, f *decisiontest.Facts) { f.Updating = names }
}

func blocked(cleared time.Time) setup {
	return func(r *Request, f *decisiontest.Facts) {
		f.Stored = []release.Block{{Leader: dev, Build: r.Change.Build(), Alarm: "loud", Cleared: cleared}}
	}
}

// halted is a block that prod/api's on-alarm set for a place, some time ago.
func halted(place group.Ref, ago time.Duration) setup {
	return func(r *Request, f *decisiontest.Facts) {
		api := group.Ref{Cluster: "prod", Name: "api"}
		f.Stored = []release.Block{{Leader: api, Build: r.Change.Build(), Alarm: "loud", Fired: r.Now.Add(-ago), Halts: place}}
	}
}

// halting has prod/api's alarm fire in its bake, unseen by prod/api itself.
func halting(r *Request, f *decisiontest.Facts) {
	api, scope := group.Ref{Cluster: "prod", Name: "api"}, group.ClusterScope("prod")
	f.Settings = map[group.Ref]settings.Settings{
		api: decisiontest.Settings(api, "cluster:on-alarm=halt", "alarms=loud"), scope: decisiontest.Settings(scope, "on-alarm=halt"),
	}
	baking := release.Bake{Build: r.Change.Build(), Release: r.Change.Release, Began: r.Now.Add(-time.Hour)}
	f.Baking = []decision.GroupBake{{Group: api, Bake: baking}}
	f.Changes = map[string][]group.AlarmChange{"loud": {{At: r.Now.Add(-time.Minute), IsFiring: true}}}
}

// leaderRan has dev/web take some releases, ten minutes apart.
func leaderRan(names ...string) setup {
	return func(r *Request, f *decisiontest.Facts) {
		peer := f.Peers[dev]
		peer.Record.Periods, peer.Releases = nil, names[len(names)-1:]
		for i, name := range names {
			at := r.Now.Add(time.Duration(i-len(names)) * 10 * time.Minute)
			peer.Record.Periods = append(peer.Record.Periods, state.ReleasePeriod{Release: name, Began: at, Evidence: release.Evidence{Since: at}})
		}
		f.Peers[dev] = peer
	}
}

func leaderChanged(_ *Request, f *decisiontest.Facts) { f.Peers[dev].Releases[0] = older }

func leaderEmpty(r *Request, f *decisiontest.Facts) {
	f.Peers[dev].Record.Periods[0].EmptySince = r.Now.Add(-30 * time.Minute)
}

func leaderIdle(r *Request, f *decisiontest.Facts) {
	leaderRan(older)(r, f)
	f.Settings = map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, "enroll=on")}
}

// leaderAlarmed asks for Kubernetes 1.34, on which dev/web's alarm fired with an older build.
func leaderAlarmed(r *Request, f *decisiontest.Facts) {
	const theirs = "1.34.1-20260201"
	leaderRan(theirs)(r, f)
	r.Change.Release, r.Change.Kubernetes, f.Peers[dev].Record.Periods[0].Kubernetes = "1.34.2-20260304", "1.34", "1.34"
	f.Stored = []release.Block{{Leader: dev, Build: "20260201", Release: theirs, Kubernetes: "1.34", Alarm: "loud", Fired: r.Now}}
}

func silentHub(_ *Request, f *decisiontest.Facts) { f.Hub = map[group.Ref]decision.RemoteCluster{} }

func unreadableState(_ *Request, f *decisiontest.Facts) {
	f.Baking = []decision.GroupBake{UnknownBake(group.Ref{Cluster: "prod", Name: "api"})}
}

func typeHalted(r *Request, f *decisiontest.Facts) {
	r.Change.Release, r.Change.Asked.Types = "", []string{"m6i.large"}
	halted(group.Fleet, 0)(r, f)
}

func versionHalted(r *Request, f *decisiontest.Facts) {
	halted(group.Fleet, 0)(r, f)
	f.Stored[0].Kubernetes, r.Change.Release, r.Change.Kubernetes = "1.34", "1.34.2-20260401", "1.34"
}

func leaderAsleep(r *Request, f *decisiontest.Facts) {
	leaderEmpty(r, f)
	f.Settings = map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, "schedule=08:00-10:00 min=0 desired=0")}
}

func leaderSilent(_ *Request, f *decisiontest.Facts) {
	f.Alarms["silent"] = group.Alarm{Exists: true, NoData: true}
	f.Settings = map[group.Ref]settings.Settings{dev: decisiontest.Settings(dev, "alarms=silent")}
}

func refresh(r *Request, _ *decisiontest.Facts) {
	r.Group.Issues = []group.Issue{{Code: "AutoScalingGroupInstanceRefreshActive"}}
}

func capacityBlock(r *Request, _ *decisiontest.Facts) { r.Group.CapacityBlock = true }

func window(value string) setup {
	return func(r *Request, _ *decisiontest.Facts) {
		r.Settings = decisiontest.Settings(r.Ref, "release=latest", "window="+value)
	}
}

// gateCase is a change that one kind of hold keeps back at some moments, and until some time if that is known.
type gateCase struct {
	set       string
	setup     setup
	hold      *condition.Entry
	when      Moment
	emergency bool
	until     time.Duration
}

func (c gateCase) check(t *testing.T, moment Moment, emergency bool) {
	t.Helper()
	r, facts := request(strings.Fields(c.set)...)
	r.Change.Emergency = emergency
	if c.setup != nil {
		c.setup(&r, facts)
	}
	var want condition.Condition
	passes := emergency && !c.emergency
	if c.when&moment != 0 && !passes {
		want.Code = c.hold.Code
		if c.until > 0 {
			want.Until = r.Now.Add(c.until)
		}
	}
	got := cmp.Or(Check(r, moment), &condition.Condition{})
	if got.Code != want.Code || !got.Until.Equal(want.Until) {
		t.Errorf("at moment %d, with emergency %v: got %q until %v; want %q until %v",
			moment, emergency, got.Code, got.Until, want.Code, want.Until)
	}
}

const (
	running, last = Starting | Continuing, Admitting | Resuming
	older, ours   = decisiontest.OldRelease, decisiontest.NewRelease
	follows       = "after=dev/web soak=2h"
)

var unreadable = condition.SettingUnreadable

var gateCases = map[string]gateCase{
	"denied":                {set: "deny=" + decisiontest.NewRelease, hold: condition.Denied, when: Choosing, emergency: true},
	"deny can't be read":    {set: "deny=?", hold: unreadable, when: Choosing | Continuing, emergency: true},
	"min-age can't be read": {set: "min-age=?", hold: unreadable, when: Choosing},
	"too young":             {set: "min-age=3h", hold: condition.TooYoung, when: Choosing, until: 2 * time.Hour},
	"no such leader":        {set: "after=dev/api", hold: condition.StagesUnusable, when: Choosing},
	"soaking":               {set: "after=dev/web soak=2h", hold: condition.Soaking, when: Choosing, until: 90 * time.Minute},
	"soak ends last":        {set: "after=dev/web soak=4h min-age=3h", hold: condition.Soaking, when: Choosing, until: 210 * time.Minute},
	"min-age ends last":     {set: "after=dev/web soak=1h min-age=3h", hold: condition.TooYoung, when: Choosing, until: 2 * time.Hour},
	"blocked":               {set: "after=dev/web", setup: blocked(time.Time{}), hold: condition.BuildBlocked, when: Choosing},
	"its build is denied":   {set: "deny=20260304", hold: condition.Denied, when: Choosing, emergency: true},
	"its cluster is halted": {setup: halted(group.ClusterScope("prod"), 0), hold: condition.BuildBlocked, when: Choosing},
	"halted since its pin": {
		set: "release=" + decisiontest.NewRelease, setup: halted(group.Fleet, 0), hold: condition.BuildBlocked, when: Choosing,
	},
	"about to be halted": {setup: halting, hold: condition.BuildBlocked, when: last},
	"no hub":             {set: "after=test:dev/web", hold: condition.StagesUnusable, when: Choosing},
	"not approved":       {set: "approval=required approved=20260115", hold: condition.Unapproved, when: Choosing | Continuing},
	"approved too low": {
		set: "cluster:approval=required approval=off approved=20260304", hold: condition.Unapproved, when: Choosing | Continuing,
	},
	"expedited, not approved": {set: "approval=required fleet:expedite=20260304", hold: condition.Unapproved, when: Choosing | Continuing},
	"approval can't be read":  {set: "approval=?", hold: unreadable, when: Choosing | Continuing},
	"approved can't be read":  {set: "approval=required fleet:approved=20260304 approved=?", hold: unreadable, when: Choosing | Continuing},
	"bake can't be read":      {set: "bake=?", hold: unreadable, when: running},
	"on-alarm can't be read":  {set: "on-alarm=?", hold: unreadable, when: running},
	"expedite can't be read": {
		set: "min-age=3h fleet:expedite=20260304 expedite=?", hold: condition.TooYoung, when: Choosing, until: 2 * time.Hour,
	},
	"another is expedited": {set: "min-age=3h expedite=20260311", hold: condition.TooYoung, when: Choosing, until: 2 * time.Hour},
	"expedited below a freeze": {
		set: "cluster:freeze=2026-03-09 freeze=2026-03-10 expedite=20260304", hold: condition.Frozen, when: running, until: 15 * time.Hour,
	},
	"paused":                 {set: "paused=on", hold: condition.Stopped, when: running, emergency: true},
	"not enrolled":           {set: "enroll=off", hold: condition.Stopped, when: running, emergency: true},
	"drain can't be read":    {set: "drain=?", hold: unreadable, when: running, emergency: true},
	"window can't be read":   {set: "window=?", hold: unreadable, when: running},
	"frozen":                 {set: "freeze=2026-03-09", hold: condition.Frozen, when: running, until: 15 * time.Hour},
	"dry run":                {set: "dry-run=on", hold: condition.DryRunUpdate, when: Admitting | Continuing, emergency: true},
	"alarm firing":           {set: "alarms=quiet,loud", hold: condition.AlarmFiring, when: Starting | Resuming},
	"alarm missing":          {set: "alarms=gone", hold: condition.AlarmMissing, when: Starting | Continuing | Resuming},
	"no slot":                {setup: updating("api"), hold: condition.NoFreeSlot, when: last, emergency: true},
	"another failed to join": {setup: failedToJoin(0), hold: condition.JoinFailure, when: Starting},
	"tries spent": {
		setup: tried(state.Tries{Failed: 3}, 48*time.Hour), hold: condition.TriesSpent, when: Starting, emergency: true,
	},
	"a try cost nodes": {
		setup: tried(state.Tries{Failed: 1, CostNodes: true}, 48*time.Hour), hold: condition.TryCostNodes, when: Starting, emergency: true,
	},
	"a try has just failed": {
		setup: tried(state.Tries{Failed: 1}, 20*time.Minute), hold: condition.TryLater, when: Starting, emergency: true, until: 40 * time.Minute,
	},
	"not offered": {
		setup: tried(state.Tries{Code: state.NotOffered}, 0), hold: condition.NotOffered, when: Starting, emergency: true, until: time.Hour,
	},
	"short": {
		setup: asg(change.InPlace, func(a *group.ASG) { a.Instances[0].Lifecycle = "Pending" }), hold: condition.LacksNodes, when: Starting,
	},
	"leftover nodes": {
		setup: func(r *Request, _ *decisiontest.Facts) { r.Leftover.KeepNodes(r.Input, 2) }, hold: condition.ExtraNodes, when: Starting,
	},
	"suspended": {
		setup: asg(change.InPlace, func(a *group.ASG) { a.Suspended = []string{"Terminate"} }),
		hold:  condition.ProcessSuspended, when: last, emergency: true,
	},
	"warm pool": {
		setup: asg(change.Recycle, func(a *group.ASG) { a.WarmPool = true }), hold: condition.WarmPool, when: last, emergency: true,
	},
	"protects new": {
		setup: asg(change.InPlace, func(a *group.ASG) { a.ProtectsNew = true }), hold: condition.ProtectsNew, when: last, emergency: true,
	},
	"protected node": {setup: asg(change.Replace, protect), hold: condition.Protected, when: last, emergency: true},

	"the leader has yet to run it": {set: follows, setup: leaderRan(older), hold: condition.NotSoakingYet, when: Choosing},
	"the leader went back":         {set: follows, setup: leaderRan(ours, older), hold: condition.LeaderRolledBack, when: Choosing},
	"the leader moved on too soon": {set: follows, setup: leaderRan(ours, "1.33.8-20260401"), hold: condition.SoakCutShort, when: Choosing},
	"the leader changed unseen":    {set: follows, setup: leaderChanged, hold: condition.SoakUnsure, when: Choosing},
	"the leader has no node":       {set: follows, setup: leaderEmpty, hold: condition.EmptyLeader, when: Choosing},
	"the leader sleeps": {
		set: follows, setup: leaderAsleep, hold: condition.SleepingLeader, when: Choosing, until: 3 * time.Hour,
	},
	"the leader's alarm has no data": {set: follows, setup: leaderSilent, hold: condition.SilentLeader, when: Choosing},
	"its version is halted":          {setup: versionHalted, hold: condition.VersionHalted, when: Choosing},
	"a leader takes no releases":     {set: "after=dev/*", setup: leaderIdle, hold: condition.IdleLeader, when: Choosing},
	"an alarm on the new version":    {set: follows, setup: leaderAlarmed, hold: condition.LeaderAlarmed, when: Choosing},
	"the other site is silent":       {set: "after=test:dev/web", setup: silentHub, hold: condition.NoReport, when: Choosing},
	"a state can't be read":          {setup: unreadableState, hold: condition.OtherStateUnreadable, when: last},
	"its type is halted":             {setup: typeHalted, hold: condition.ShapeBlocked, when: Starting},
	"an instance refresh":            {setup: refresh, hold: condition.Refreshing, when: last, emergency: true},
	"a Capacity Block":               {setup: capacityBlock, hold: condition.CapacityBlock, when: last, emergency: true},
	"outside the window":             {setup: window("Mon 10:00-11:00"), hold: condition.WindowClosed, when: running, until: time.Hour},
	"its window is past":             {set: "window=2026-01-05", hold: condition.NeverOpens, when: running},
	"frozen each week":               {set: "freeze=fri:20:00-mon:11:00", hold: condition.Frozen, when: running, until: 2 * time.Hour},
	"too late in its window":         {set: "window=08:00-09:05", hold: condition.TooLate, when: Starting, until: 23 * time.Hour},
	"every window is frozen": {
		set: "window=sun:04:00-sun:05:00 freeze=fri:20:00-mon:07:00", hold: condition.NeverOpens, when: running,
	},
	"a longer window follows": {
		set: "window=09:00-09:05;12:00-13:00", hold: condition.WindowTooShort, when: Starting, until: 3 * time.Hour,
	},

	"a follower is soaking": {setup: followed, hold: condition.FollowersSoaking, when: Choosing, until: 23 * time.Hour},
	"EKS refuses the pin": {
		set: "release=" + ours, setup: tried(state.Tries{Code: state.NotOffered}, 0),
		hold: condition.PinNotOffered, when: Starting, emergency: true, until: time.Hour,
	},

	"open, with another cluster halted": {setup: halted(group.ClusterScope("dev"), 0)},
	"open, pinned since the halt":       {set: "release=" + decisiontest.NewRelease, setup: halted(group.Fleet, time.Hour)},
	"open, approved above":              {set: "approval=required cluster:approved=20260304"},
	"open, with no use for approved":    {set: "approved=?"},
	"open, expedited":                   {set: "min-age=7d after=dev/web soak=2d cluster:freeze=2026-03-09 cluster:expedite=20260304"},
	"open, with no settings":            {},
	"open, with another denied":         {set: "deny=" + decisiontest.OldRelease},
	"open, just old enough":             {set: "min-age=1h"},
	"open, just soaked":                 {set: "after=dev/web soak=30m"},
	"open, unblocked":                   {set: "after=dev/web soak=30m", setup: blocked(decisiontest.Now)},
	"open, thawed":                      {set: "freeze=2026-03-08"},
	"open, with a quiet alarm":          {set: "alarms=quiet"},
	"open, with a second slot": {
		setup: func(r *Request, f *decisiontest.Facts) { r.Settings.Concurrency, f.Updating = 2, []string{"api"} },
	},
	"open, in its own slot":           {setup: updating("web")},
	"open, an hour after a try":       {setup: tried(state.Tries{Failed: 2}, time.Hour)},
	"open, written since a failure":   {setup: failedToJoin(time.Hour)},
	"open, as EKS ignores protection": {setup: asg(change.InPlace, protect)},
	"open, with no load balancer used": {
		setup: asg(change.InPlace, func(a *group.ASG) { a.Suspended = []string{"AddToLoadBalancer"} }),
	},
}

func TestEachGateHoldsAtItsMomentsAndOnlySomeHoldAnEmergency(t *testing.T) {
	for name, test := range gateCases {
		t.Run(name, func(t *testing.T) {
			for moment := Choosing; moment <= Resuming; moment *= 2 {
				test.check(t, moment, false)
				test.check(t, moment, true)
			}
		})
	}
}

func TestALaterTryAtARollbackWaitsForTheGroupsSizeButNotForAFreeze(t *testing.T) {
	for name, waits := range map[string]bool{"short": true, "leftover nodes": true, "frozen": false, "alarm firing": false} {
		t.Run(name, func(t *testing.T) {
			test := gateCases[name]
			first := test.setup
			test.emergency, test.setup = waits, func(r *Request, f *decisiontest.Facts) {
				tried(state.Tries{Failed: 1}, time.Hour)(r, f)
				if first != nil {
					first(r, f)
				}
			}
			test.check(t, Starting, true)
		})
	}
}

func TestEveryHoldHasACase(t *testing.T) {
	var holds []*condition.Entry
	for _, test := range gateCases {
		holds = append(holds, test.hold)
	}
	for _, test := range standbyCases {
		holds = append(holds, test.hold)
	}
	for _, test := range slotCases {
		holds = append(holds, test.hold)
	}
	for _, test := range clusterCases {
		if test.want != nil {
			holds = append(holds, test.want.Entry())
		}
	}
	decisiontest.HasEveryHold(t, "gate", holds)
}

func TestAWindowHoldsUntilItOpensOutsideAFreeze(t *testing.T) {
	for name, test := range map[string]struct {
		set   []string
		until time.Duration
	}{
		"open":            {set: []string{"window=Mon 09:00-10:00"}},
		"just closed":     {[]string{"window=Mon 08:00-09:00"}, 167 * time.Hour},
		"opens tomorrow":  {[]string{"window=Tue 09:00-10:00"}, 24 * time.Hour},
		"frozen at first": {[]string{"window=Tue,Thu 09:00-10:00", "freeze=2026-03-10"}, 72 * time.Hour},
	} {
		r, _ := request(test.set...)
		for _, moment := range []Moment{Starting, Continuing} {
			why := Check(r, moment)
			if (why == nil) != (test.until == 0) || why != nil && (!why.Is(condition.WindowClosed) || why.Until.Sub(r.Now) != test.until) {
				t.Errorf("%s: got %#v; want to wait %v", name, why, test.until)
			}
		}
		r.Change.Emergency = true
		decisiontest.Is(t, Check(r, always), nil)
	}
}

func TestAGateTellsOnce(t *testing.T) {
	short := func(lasted time.Duration) setup {
		return func(r *Request, _ *decisiontest.Facts) {
			r.ASG.Sizes.Desired, r.Baseline.ShortSince = 4, r.Now.Add(-lasted)
		}
	}
	for name, test := range map[string]struct {
		set   string
		setup setup
		want  *condition.Condition
	}{
		"blocked":       {"after=dev/web", blocked(time.Time{}), condition.BuildBlocked.With("blockedBuild", "20260304")},
		"dry run":       {"dry-run=on", updating(), condition.DryRunUpdate.With()},
		"join failure":  {"", failedToJoin(0), condition.JoinFailure.With("other", "prod/api")},
		"obstacle":      {"", asg(change.Recycle, protect), condition.Protected.With("instances", "i-000")},
		"long short":    {"", short(10 * time.Minute), condition.LacksNodes.With("serving", 3, "nodes", "4 nodes")},
		"briefly short": {"", short(time.Minute), nil},
		"no slot":       {"", updating("api"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			r, facts := request(strings.Fields(test.set)...)
			test.setup(&r, facts)
			for range 2 {
				if Check(r, always) == nil {
					t.Error("the gate is open")
				}
			}
			decisiontest.Tells(t, r.Input, test.want)
		})
	}
}

var (
	budget = group.Inspection{Obstacles: []string{"budget shop/cart"}}
	marked = group.Inspection{Nodes: []group.NodeFacts{{Instance: "i-000", Held: "job-1 is not safe to evict"}}}
)

func finds(words string) *condition.Condition { return condition.Undrainable.With("findings", words) }

var clusterCases = map[string]struct {
	change  change.Change
	found   group.Inspection
	refusal string
	want    *condition.Condition
}{
	"nothing":                     {change: change.Change{Kind: change.Recycle}},
	"a budget":                    {change: change.Change{Kind: change.InPlace}, found: budget, want: finds("shop/cart")},
	"a marked pod, for EKS":       {change: change.Change{Kind: change.InPlace}, found: marked},
	"a marked pod, for us":        {change: change.Change{Kind: change.Replace}, found: marked, want: finds("i-000")},
	"no access":                   {change: change.Change{Kind: change.InPlace}, refusal: "timeout", want: finds("timeout")},
	"no access, EKS's rollback":   {change: change.Change{Kind: change.InPlace, Emergency: true}, refusal: "timeout"},
	"no access, our own rollback": {change: change.Change{Kind: change.Recycle, Emergency: true}, refusal: "timeout", want: finds("timeout")},
}

func TestWhatInTheClusterHoldsAChange(t *testing.T) {
	for name, test := range clusterCases {
		t.Run(name, func(t *testing.T) {
			r, _ := request("drain=on")
			r.Change = test.change
			var check state.ClusterCheck
			_, asked, _ := CheckCluster(&check, r)
			if r.Answer = decisiontest.Accepted(asked, machine.Outcome{Inspection: test.found}); test.refusal != "" {
				r.Answer = decisiontest.Refused(asked, test.refusal)
			}
			_, _, why := CheckCluster(&check, r)
			decisiontest.Is(t, why, test.want)

			r.Answer = decision.Answer{}
			if _, again, _ := CheckCluster(&check, r); again.HasStep() != (test.want == nil) {
				t.Errorf("the next look has the step %q; only a bad answer is kept", again.Step)
			}
			r.Now = r.Now.Add(15 * time.Minute)
			if _, again, _ := CheckCluster(&check, r); again.Step != machine.Inspect {
				t.Errorf("three sweeps later the step is %q", again.Step)
			}
		})
	}
}
