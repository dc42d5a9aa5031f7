package status

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

var now, web = decisiontest.Now, decisiontest.Web

const oldRelease, newRelease = decisiontest.OldRelease, decisiontest.NewRelease

// world is an idle group of 1/3/6, for which a newer release came out a day ago.
type world struct {
	plan.Snapshot
	facts decisiontest.Facts
}

func newWorld(set string) *world {
	w := &world{Snapshot: plan.Snapshot{
		Now: now, Ref: web, Settings: decisiontest.Settings(web, strings.Fields(set)...),
		Groups: []group.Live{decisiontest.Group(group.Sizes{Min: 1, Desired: 3, Max: 6})},
	}}
	w.facts = decisiontest.Facts{
		Known:  []release.Release{{Name: newRelease, Published: now.Add(-24 * time.Hour)}},
		Alarms: map[string]group.Alarm{"loud": {Exists: true, Firing: true}, "quiet": {Exists: true}},
	}
	return w
}

// status passes over the decisions that only send notices, as the command line does.
func (w *world) status() Group {
	s := w.Snapshot
	action := plan.Next(s, &w.facts)
	for action.Step == machine.Report {
		s.State = action.State
		s.State.Notified.Pending = nil
		action = plan.Next(s, &w.facts)
	}
	return Of(w.Snapshot, action)
}

func (w *world) asg() *group.ASG { return &w.Groups[0].ASG }

func shortFor(d time.Duration) func(*world) {
	return func(w *world) { w.asg().Sizes.Desired, w.State.Baseline.ShortSince = 6, now.Add(-d) }
}

func failed(times, forgiven int) func(*world) {
	return func(w *world) {
		action := plan.Next(w.Snapshot, &w.facts)
		w.State.Baseline = action.State.Baseline
		w.State.History.Record(state.Tries{
			Goal: action.Pending.Change.Goal, Failed: times, BeforeRetry: forgiven, RetryNow: forgiven > 0, Last: now,
		})
	}
}

func suspect(alarm string, halts group.Ref, cleared bool) func(*world) {
	return func(w *world) {
		block := release.Block{Leader: web, Build: "20260115", Release: oldRelease, Alarm: alarm, Fired: now.Add(-time.Hour), Halts: halts}
		if w.State.History.Suspect = new(block); cleared {
			block.Cleared = now
		}
		w.facts.Stored = []release.Block{block}
	}
}

func partial(p state.Partial) func(*world) {
	return func(w *world) {
		w.asg().Instances[0].Template.Version = "2"
		p.Change, p.ASG = change.Change{To: newRelease, Release: newRelease}, w.asg().Name
		p.Templates, w.State.History.Partial = []group.Template{w.asg().Instances[0].Template}, &p
	}
}

func settled(name settings.Name, number int) func(*world) {
	return func(w *world) {
		w.State.Ledger.Field(name).Settled = state.SizeValue{Edit: w.Settings.Source(name).Edit(), Number: number}
	}
}

func givenUp(to int) func(*world) {
	return func(w *world) {
		settled(settings.Desired, to)(w)
		cuts := map[settings.Name]state.SizeValue{settings.Desired: w.State.Ledger.Desired.Settled}
		w.State.Ledger.GivenUp = &state.GivenUp{Cuts: cuts, From: 5, At: now}
	}
}

func theirsFailed(w *world) {
	w.State.Baseline = plan.Next(w.Snapshot, &w.facts).State.Baseline
	w.State.History.TheirFailure = &state.FailedUpdate{Release: newRelease, At: now.Add(-time.Hour)}
}

func refused(w *world) {
	failed(0, 0)(w)
	w.State.History.Tries[0].Code = state.NotOffered
}

func ranEarlier(w *world) {
	w.State.Baseline = plan.Next(w.Snapshot, &w.facts).State.Baseline
	w.State.Baseline.Periods = slices.Insert(w.State.Baseline.Periods, 0, state.ReleasePeriod{Release: "1.33.8-20251201"})
}

func extraNodes(w *world) {
	w.State.Leftover.Nodes = &state.LeftoverNodes{ASG: w.asg().Name, Wanted: 2, Since: now}
}

func TestStateAndNextCommand(t *testing.T) {
	const latest = "release=latest "
	halt := release.Block{Leader: group.Ref{Cluster: "prod", Name: "api"}, Build: "20260304", Alarm: "x", Fired: now, Halts: group.Fleet}
	for name, c := range map[string]struct {
		set            string
		setup          func(*world)
		state, command string
	}{
		"nothing to do":          {"enroll=on", nil, Idle, ""},
		"an update is due":       {latest, nil, Starting, ""},
		"too young":              {latest + "min-age=7d", nil, Waiting, ""},
		"a freeze":               {latest + "freeze=2026-03-09", nil, Waiting, ""},
		"the next one is denied": {latest + "deny=20260304", nil, Waiting, ""},
		"an alarm holds it":      {latest + "alarms=loud", nil, Waiting, ""},
		"no slot":                {latest, func(w *world) { w.facts.Updating = []string{"api"} }, Waiting, ""},
		"a dry run":              {latest + "dry-run=on", nil, Waiting, ""},
		"updates are paused":     {latest + "fleet:paused=updates", nil, Paused, ""},
		"a size edit under that": {"max=9 fleet:paused=updates", nil, Starting, ""},
		"an apply is under way":  {"paused=applying", nil, Paused, ""},
		"an apply was cut off":   {"paused=applying", func(w *world) { w.Now = now.Add(time.Hour) }, Blocked, "apply FILE"},

		"short for a while":  {"enroll=on", shortFor(9 * time.Minute), Idle, ""},
		"short for too long": {"enroll=on", shortFor(10 * time.Minute), "short", "scale prod/web --desired 3"},
		"short, and paused":  {"paused=on", shortFor(time.Hour), "short", "scale prod/web --desired 3"},
		"short, with no nodes": {"enroll=on", func(w *world) { shortFor(time.Hour)(w); w.asg().Instances, w.asg().Name = nil, "it's" }, "short",
			`aws autoscaling describe-scaling-activities --max-items 5 --auto-scaling-group-name 'it'\''s'`},
		"the nodes have come": {"enroll=on", func(w *world) { w.State.Baseline.ShortSince = now.Add(-time.Hour) }, Idle, ""},

		"one try failed":           {latest, failed(1, 0), "failed", "retry prod/web"},
		"three tries failed":       {latest, failed(3, 0), "failed", "retry prod/web"},
		"a pause hides no failure": {latest + "paused=on", failed(3, 0), "failed", "retry prod/web"},
		"retried, and then held":   {latest + "freeze=2026-03-09", failed(3, 3), Waiting, ""},
		"failed, and then denied":  {latest + "deny=20260304", failed(3, 0), Waiting, ""},
		"an execution failed": {"max=9", func(w *world) { w.State.Notified.Told = map[string]string{condition.StepFailed.Topic: "x"} },
			"failed", "history prod/web --type step-failed"},
		"their update failed":       {"enroll=on", partial(state.Partial{Theirs: true}), "failed", "history prod/web --type update-failed"},
		"it left no node behind":    {"enroll=on", theirsFailed, "failed", "retry prod/web"},
		"its release was denied":    {"deny=20260304", theirsFailed, Idle, ""},
		"it has been dismissed":     {"enroll=on retry=now", theirsFailed, Idle, ""},
		"its pods did not start":    {"enroll=on", suspect("", group.Ref{}, false), "failed", "rollback 20260115"},
		"its alarm is firing":       {"alarms=loud", suspect("loud", group.Ref{}, false), Degraded, "rollback 20260115"},
		"its alarm is quiet again":  {"alarms=quiet", suspect("quiet", group.Ref{}, false), Idle, ""},
		"its halt outlasts that":    {"alarms=quiet", suspect("quiet", web, false), Degraded, "rollback 20260115"},
		"its halt has been cleared": {"alarms=loud", suspect("loud", web, true), Idle, ""},

		"another group's halt": {latest, func(w *world) { w.facts.Stored = []release.Block{halt} }, Blocked, "rollback 20260304"},
		"no approval":          {latest + "cluster:approval=required", nil, Blocked, "approve 20260304 prod"},
		"EKS refuses the pin":  {"release=" + newRelease, refused, Blocked, "set prod/web release=RELEASE"},
		"EKS lacks the latest": {latest, refused, Waiting, ""},
		"a suspended process":  {latest, func(w *world) { w.asg().Suspended = []string{"Launch"} }, Blocked, "plan prod/web"},
		"extra nodes hold it":  {latest, extraNodes, Blocked, "retry prod/web --keep-nodes"},
		"extra nodes to drain": {"drain=on", extraNodes, Blocked, "retry prod/web"},
		"sizes conflict":       {"min=9", nil, Blocked, "scale prod/web --min MIN --desired DESIRED --max MAX"},
		"a drain was given up": {"desired=2", givenUp(2), Blocked, "retry prod/web"},
		"its nodes have gone":  {"desired=3", givenUp(3), Idle, ""},
		"a budget, asked anew": {latest + "drain=on", func(w *world) {
			w.State.Check = state.ClusterCheck{Goal: plan.Next(w.Snapshot, &w.facts).Pending.Change.Goal, Held: state.Because("", "a budget")}
		}, Blocked, "retry prod/web"},
		"two groups have the name": {"enroll=on", func(w *world) { w.Groups = append(w.Groups, w.Groups[0]) }, Blocked, "status prod/web"},

		"a bad value":                 {"min=five", nil, "rejected", "set prod/web min=VALUE"},
		"a misspelt name":             {"enroll=on relase=latest", nil, "rejected", "unset prod/web relase"},
		"a bad default":               {"enroll=on fleet:paused=yes", nil, "rejected", "set _defaults paused=VALUE"},
		"a default that suits others": {"enroll=on fleet:release=1.52.0-b7ac6e1a", nil, Idle, ""},
		"a pin that suits others":     {"release=1.52.0-b7ac6e1a", nil, "rejected", "set prod/web release=VALUE"},
		"an unknown alarm":            {"alarms=gone", nil, "rejected", "set prod/web alarms=VALUE"},
		"a default's missing alarm":   {latest + "cluster:alarms=gone", nil, "rejected", "get prod/web alarms"},

		"max has drifted":          {"max=9", settled(settings.Max, 9), "drifted", "scale prod/web --max 9"},
		"it runs a denied release": {"enroll=on fleet:deny=20260115", ranEarlier, "drifted", "rollback " + oldRelease},
		"it has never run another": {"enroll=on fleet:deny=20260115", nil, "drifted", "set prod/web release=RELEASE"},
		"some of its nodes do":     {"deny=20260304", partial(state.Partial{}), "drifted", "rollback " + newRelease},
		"its next node would": {"deny=20260304", func(w *world) {
			partial(state.Partial{})(w)
			w.asg().Template, w.asg().Instances[0].Template = w.asg().Instances[0].Template, w.asg().Template
		}, "drifted", "rollback " + newRelease},
		"it is about to leave it": {latest + "deny=20260115", nil, Starting, ""},
		"no such group":           {"min=1", func(w *world) { w.Groups = nil }, Missing, "status prod"},
	} {
		w := newWorld(c.set)
		if c.setup != nil {
			c.setup(w)
		}
		g, command := w.status(), ""
		if len(g.Problems) > 0 {
			command = strings.TrimPrefix(g.Problems[0].Command, "nodetend ")
		}
		needsPerson := slices.Contains(condition.Severities, condition.Severity(c.state))
		if g.State != c.state || command != c.command || g.NeedsPerson != needsPerson || !slices.Contains(States, g.State) {
			t.Errorf("%s: got %s (%s) with %+v; want %s with %q", name, g.State, g.Reason, g.Problems, c.state, c.command)
		}
	}
}

func TestASizeEditThatWouldWaitSaysSo(t *testing.T) {
	advice := func(set string) string {
		w := newWorld("enroll=on " + set)
		shortFor(time.Hour)(w)
		return w.status().Problems[0].Advice
	}
	for set, waits := range map[string]bool{"paused=updates": false, "cluster:paused=on": true, "dry-run=on": true} {
		if got := advice(set); (got != advice("")) != waits {
			t.Errorf("%s: %s", set, got)
		}
	}
	decisiontest.Mentions(t, advice("cluster:paused=on"), "prod/_defaults")
}

type cannedSources struct {
	activities []group.Activity
	found      group.Inspection
}

func (c cannedSources) Activities(string) []group.Activity               { return c.activities }
func (c cannedSources) Inspect(machine.Order) (group.Inspection, string) { return c.found, "" }

func TestWhatHoldsAnUpdateUp(t *testing.T) {
	ready := []group.NodeFacts{{Instance: "i-002", Ready: true}}
	ending := group.Inspection{Nodes: ready, Holding: []string{"still terminating"}}
	spent := group.Inspection{Nodes: ready, Holding: []string{"budget shop/cart"}}
	for name, c := range map[string]struct {
		still time.Duration
		found group.Inspection
		stuck *condition.Entry
		names string
	}{
		"all is well":                     {12 * time.Minute, group.Inspection{Nodes: ready}, nil, ""},
		"a budget is spent for a moment":  {time.Minute, spent, nil, "budget shop/cart"},
		"it has been for too long":        {12 * time.Minute, spent, condition.EvictionsStuck, "budget shop/cart"},
		"a pod does not end":              {12 * time.Minute, ending, condition.EvictionsStuck, "still terminating"},
		"a new node has yet to join":      {time.Minute, group.Inspection{}, nil, ""},
		"it has not joined for some time": {6 * time.Minute, group.Inspection{}, condition.NewNodesNotReady, "i-002"},
	} {
		w := newWorld("enroll=on")
		in := decisiontest.Input(&w.facts, group.Sizes{Min: 1, Desired: 2, Max: 5})
		in.Now = now.Add(-time.Hour)
		w.State.Operation = operation.New(in, change.Change{Kind: change.InPlace, To: newRelease}, state.Updating, nil)
		w.asg().Template.Version, w.asg().Instances[2].Template.Version = "2", "2"

		g := Of(w.Snapshot, plan.Undecided(w.Snapshot))
		g.Explain(w.Snapshot, cannedSources{[]group.Activity{{Started: now.Add(-c.still), Launched: "i-002"}}, c.found})
		says, want := strings.Join(g.Change.WaitsFor, ""), "upgrade"
		for _, p := range g.Problems {
			says += p.Cause + p.Detail
		}
		if c.stuck != nil {
			want = Blocked
		}
		t.Run(name, func(t *testing.T) {
			if g.State != want || c.stuck != nil && !slices.Contains(g.Conditions, c.stuck.Code) {
				t.Errorf("got %s, with %v", g.State, g.Conditions)
			}
			decisiontest.Mentions(t, says, c.names)
		})
	}
}

func TestTheLastProblemIsOverEvenIfAnotherStands(t *testing.T) {
	w := newWorld("max=9")
	settled(settings.Max, 9)(w)
	for kind, over := range map[notice.Type]bool{notice.DriftDetected: false, notice.UpdateFailed: true, notice.CapacityShort: true} {
		g := w.status()
		if g.Recall([]notice.Notice{notice.New(now, web, notice.Scaled, ""), notice.New(now, web, kind, "")}); g.ProblemOver != over {
			t.Errorf("%s is over: %t", kind, g.ProblemOver)
		}
	}
}

func TestWhenABlockedUpdateIsOver(t *testing.T) {
	w, blocked := newWorld("release=latest"), notice.New(now, web, notice.UpdateBlocked, "")
	refused(w)
	g := w.status()
	if g.Recall([]notice.Notice{blocked}); g.ProblemOver {
		t.Error("it is over while EKS still refuses the release")
	}
	g = newWorld("min=five").status()
	if g.Recall([]notice.Notice{notice.New(now, web, notice.UpdateFinished, ""), blocked}); !g.ProblemOver {
		t.Error("it is not over although the update has finished")
	}
}

func TestARowFromTheHubStandsAsItsSiteWroteItUntilItIsStale(t *testing.T) {
	row := Group{State: Waiting, Busy: true, Outlook: decision.Pending{Code: "tries"}}
	fresh, old := row, row
	fresh.Reported(now, now)
	if fresh.State != Waiting || !fresh.Busy || len(fresh.Problems) > 0 {
		t.Errorf("a fresh row becomes %+v", fresh)
	}
	old.Reported(now.Add(-time.Hour), now)
	if old.State != Stale || old.Busy || !old.NeedsPerson {
		t.Errorf("an old row becomes %+v", old)
	}
}

// The sweep makes no decision about a group that has an execution, and the hub and the metrics still need its status.
func TestAGroupThatWasNotDecidedOnKeepsItsProblems(t *testing.T) {
	g := Of(newWorld("min=five").Snapshot, plan.Action{})
	if !g.NeedsPerson || !slices.Equal(g.Conditions, []condition.Code{condition.SettingRejected.Code}) {
		t.Errorf("got %+v", g)
	}
}
