package gate

import (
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
	record := state.Baseline{Channel: channel, Periods: []state.ReleasePeriod{{Release: name, Began: since, Since: since}}}
	facts.Peers = map[group.Ref]decision.Peer{dev: {Exists: true, Channel: channel, Record: record, Releases: []string{name}}}
	c := change.Change{Kind: change.InPlace, To: name, Release: name, Goal: "goal", Published: in.Now.Add(-time.Hour)}
	return Request{Input: in, Change: c, History: &state.History{}, Baseline: &state.Baseline{}, Leftover: leftover.Restorer{Leftover: &state.Leftover{}}}, facts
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

func TestEachGateHoldsAtItsMomentsAndOnlySomeHoldAnEmergency(t *testing.T) {
	const running, last = Starting | Continuing, Admitting | Resuming
	for name, test := range map[string]struct {
		set       string
		setup     setup
		code      condition.Code
		when      Moment
		emergency bool
		until     time.Duration
	}{
		"denied":                {set: "deny=" + decisiontest.NewRelease, code: "deny", when: Choosing, emergency: true},
		"deny can't be read":    {set: "deny=?", code: "unreadable", when: Choosing | Continuing, emergency: true},
		"min-age can't be read": {set: "min-age=?", code: "unreadable", when: Choosing},
		"too young":             {set: "min-age=3h", code: "min-age", when: Choosing, until: 2 * time.Hour},
		"no such leader":        {set: "after=dev/api", code: "after", when: Choosing},
		"soaking":               {set: "after=dev/web soak=2h", code: "soak", when: Choosing, until: 90 * time.Minute},
		"soak ends last":        {set: "after=dev/web soak=4h min-age=3h", code: "soak", when: Choosing, until: 210 * time.Minute},
		"min-age ends last":     {set: "after=dev/web soak=1h min-age=3h", code: "min-age", when: Choosing, until: 2 * time.Hour},
		"blocked":               {set: "after=dev/web", setup: blocked(time.Time{}), code: "blocked", when: Choosing},
		"its build is denied":   {set: "deny=20260304", code: "deny", when: Choosing, emergency: true},
		"its cluster is halted": {setup: halted(group.ClusterScope("prod"), 0), code: "blocked", when: Choosing},
		"halted since its pin": {
			set: "release=" + decisiontest.NewRelease, setup: halted(group.Fleet, 0), code: "blocked", when: Choosing,
		},
		"about to be halted": {setup: halting, code: "blocked", when: last},
		"no hub":             {set: "after=test:dev/web", code: "after", when: Choosing},
		"not approved":       {set: "approval=required approved=20260115", code: "approval", when: Choosing | Continuing},
		"approved too low": {
			set: "cluster:approval=required approval=off approved=20260304", code: "approval", when: Choosing | Continuing,
		},
		"expedited, not approved": {set: "approval=required fleet:expedite=20260304", code: "approval", when: Choosing | Continuing},
		"approval can't be read":  {set: "approval=?", code: "unreadable", when: Choosing | Continuing},
		"approved can't be read":  {set: "approval=required fleet:approved=20260304 approved=?", code: "unreadable", when: Choosing | Continuing},
		"bake can't be read":      {set: "bake=?", code: "unreadable", when: running},
		"on-alarm can't be read":  {set: "on-alarm=?", code: "unreadable", when: running},
		"expedite can't be read":  {set: "min-age=3h fleet:expedite=20260304 expedite=?", code: "min-age", when: Choosing, until: 2 * time.Hour},
		"another is expedited":    {set: "min-age=3h expedite=20260311", code: "min-age", when: Choosing, until: 2 * time.Hour},
		"expedited below a freeze": {
			set: "cluster:freeze=2026-03-09 freeze=2026-03-10 expedite=20260304", code: "freeze", when: running, until: 15 * time.Hour,
		},
		"paused":                 {set: "paused=on", code: "stopped", when: running, emergency: true},
		"not enrolled":           {set: "enroll=off", code: "stopped", when: running, emergency: true},
		"drain can't be read":    {set: "drain=?", code: "unreadable", when: running, emergency: true},
		"window can't be read":   {set: "window=?", code: "unreadable", when: running},
		"frozen":                 {set: "freeze=2026-03-09", code: "freeze", when: running, until: 15 * time.Hour},
		"dry run":                {set: "dry-run=on", code: "dry-run", when: Admitting | Continuing, emergency: true},
		"alarm firing":           {set: "alarms=quiet,loud", code: "alarms", when: Starting | Resuming},
		"alarm missing":          {set: "alarms=gone", code: "alarm-missing", when: Starting | Continuing | Resuming},
		"no slot":                {setup: updating("api"), code: "concurrency", when: last, emergency: true},
		"another failed to join": {setup: failedToJoin(0), code: "join-failure", when: Starting},
		"tries spent":            {setup: tried(state.Tries{Failed: 3}, 48*time.Hour), code: "tries-spent", when: Starting, emergency: true},
		"a try cost nodes": {
			setup: tried(state.Tries{Failed: 1, CostNodes: true}, 48*time.Hour), code: "try-cost-nodes", when: Starting, emergency: true,
		},
		"a try has just failed": {
			setup: tried(state.Tries{Failed: 1}, 20*time.Minute), code: "try-later", when: Starting, emergency: true, until: 40 * time.Minute,
		},
		"not offered": {
			setup: tried(state.Tries{Code: state.NotOffered}, 0), code: "not-offered", when: Starting, emergency: true, until: time.Hour,
		},
		"short": {
			setup: asg(change.InPlace, func(a *group.ASG) { a.Instances[0].Lifecycle = "Pending" }), code: "short", when: Starting,
		},
		"leftover nodes": {
			setup: func(r *Request, _ *decisiontest.Facts) { r.Leftover.KeepNodes(r.Input, 2) }, code: "leftover", when: Starting,
		},
		"suspended": {
			setup: asg(change.InPlace, func(a *group.ASG) { a.Suspended = []string{"Terminate"} }),
			code:  "process-suspended", when: last, emergency: true,
		},
		"warm pool": {
			setup: asg(change.Recycle, func(a *group.ASG) { a.WarmPool = true }), code: "warm-pool", when: last, emergency: true,
		},
		"protects new": {
			setup: asg(change.InPlace, func(a *group.ASG) { a.ProtectsNew = true }), code: "protects-new-instances", when: last, emergency: true,
		},
		"protected node": {setup: asg(change.Replace, protect), code: "protected", when: last, emergency: true},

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
	} {
		t.Run(name, func(t *testing.T) {
			for moment := Choosing; moment <= Resuming; moment *= 2 {
				for _, emergency := range []bool{false, true} {
					r, facts := request(strings.Fields(test.set)...)
					if r.Change.Emergency = emergency; test.setup != nil {
						test.setup(&r, facts)
					}
					var got, want condition.Condition
					if why := Check(r, moment); why != nil {
						got = *why
					}
					if test.when&moment != 0 && (!emergency || test.emergency) {
						if want.Code = test.code; test.until > 0 {
							want.Until = r.Now.Add(test.until)
						}
					}
					if got.Code != want.Code || !got.Until.Equal(want.Until) {
						t.Errorf("at moment %d, with emergency %v: got %+v; want %+v", moment, emergency, got, want)
					}
				}
			}
		})
	}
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
			if (why == nil) != (test.until == 0) || why != nil && (why.Code != "window" || why.Until.Sub(r.Now) != test.until) {
				t.Errorf("%s: got %#v; want to wait %v", name, why, test.until)
			}
		}
		r.Change.Emergency = true
		decisiontest.Says(t, Check(r, always), "")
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
		want  string
	}{
		"blocked":       {"after=dev/web", blocked(time.Time{}), "Release Blocked"},
		"dry run":       {"dry-run=on", updating(), "Dry Run"},
		"join failure":  {"", failedToJoin(0), "new nodes of prod/api did not join"},
		"obstacle":      {"", asg(change.Recycle, protect), "someone has protected i-000"},
		"long short":    {"", short(10 * time.Minute), "only 3 of the group's 4 nodes"},
		"briefly short": {"", short(time.Minute), ""},
		"no slot":       {"", updating("api"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r, facts := request(strings.Fields(test.set)...)
			test.setup(&r, facts)
			for range 2 {
				if Check(r, always) == nil {
					t.Error("the gate is open")
				}
			}
			decisiontest.Told(t, r.Input, test.want)
		})
	}
}

func TestWhatInTheClusterHoldsAChange(t *testing.T) {
	budget := group.Inspection{Obstacles: []string{"a budget allows no eviction"}}
	marked := group.Inspection{Nodes: []group.NodeFacts{{Instance: "i-000", Held: "job-1 is not safe to evict"}}}
	for name, test := range map[string]struct {
		change  change.Change
		found   group.Inspection
		refusal string
		want    string
	}{
		"nothing":                     {change: change.Change{Kind: change.Recycle}},
		"a budget":                    {change: change.Change{Kind: change.InPlace}, found: budget, want: "allows no eviction"},
		"a marked pod, for EKS":       {change: change.Change{Kind: change.InPlace}, found: marked},
		"a marked pod, for us":        {change: change.Change{Kind: change.Replace}, found: marked, want: "i-000 must stay"},
		"no access":                   {change: change.Change{Kind: change.InPlace}, refusal: "timeout", want: "timeout"},
		"no access, EKS's way back":   {change: change.Change{Kind: change.InPlace, Emergency: true}, refusal: "timeout"},
		"no access, our own way back": {change: change.Change{Kind: change.Recycle, Emergency: true}, refusal: "timeout", want: "timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := request("drain=on")
			r.Change = test.change
			var check state.ClusterCheck
			_, asked, _ := CheckCluster(&check, r)
			if r.Answer = decisiontest.Accepted(asked, machine.Outcome{Inspection: test.found}); test.refusal != "" {
				r.Answer = decisiontest.Refused(asked, test.refusal)
			}
			_, _, why := CheckCluster(&check, r)
			decisiontest.Says(t, why, test.want)

			r.Answer = decision.Answer{}
			if _, again, _ := CheckCluster(&check, r); again.HasStep() != (test.want == "") {
				t.Errorf("the next look has the step %q; only a bad answer is kept", again.Step)
			}
			r.Now = r.Now.Add(15 * time.Minute)
			if _, again, _ := CheckCluster(&check, r); again.Step != machine.Inspect {
				t.Errorf("three sweeps later the step is %q", again.Step)
			}
		})
	}
}
