package plan

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	os.Exit(m.Run())
}

const (
	root       = "/nodetend"
	oldRelease = "1.33.8-20260115"
	newRelease = "1.33.8-20260304"
)

var (
	web       = group.Ref{Cluster: "prod", Name: "web"}
	installed = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// fixture runs the rules on one group without the simulator, for the states that
// its AWS never reaches and for properties that need thousands of decisions.
type fixture struct {
	t    failer
	now  time.Time
	live group.Live
	// replacement is a second node group, if it has a name.
	replacement group.Live
	parameters  map[string]settings.Parameter
	facts       decisiontest.Facts
	state       state.State
	outcome     machine.Outcome
	event       settings.Event

	// answer, if set, is EKS's answer to every call, which then changes nothing.
	answer machine.Result
	// cluster is what the cluster says to an inspection or a drain. Its nodes are Ready, unless it lists them.
	cluster machine.Outcome
	// lossy drops each step's answer, as if its execution had been aborted.
	lossy bool

	calls []machine.Order
	told  []*condition.Condition
}

func newFixture(t failer, sizes group.Sizes) *fixture {
	f := &fixture{t: t, now: installed.Add(time.Minute), parameters: map[string]settings.Parameter{}}
	f.live.Nodegroup = group.Nodegroup{
		Name: web.Name, ARN: "arn", Status: group.Active, Kubernetes: "1.33", AMIType: "AL2023_x86_64_STANDARD",
		Release: oldRelease, ASG: "eks-web", UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}},
	}
	f.live.ASG = group.ASG{Name: "eks-web", Zones: 3, Template: group.Template{ID: "lt-1", Version: "1"}}
	f.facts = decisiontest.Facts{Created: installed, Known: []release.Release{{Name: newRelease, Published: installed}}}
	f.resize(sizes)
	return f
}

// resize takes effect at once. Protected nodes stay, and new ones have the ASG's template.
func (f *fixture) resize(sizes group.Sizes) { resizeGroup(&f.live, sizes) }

func resizeGroup(live *group.Live, sizes group.Sizes) {
	asg := &live.ASG
	asg.Sizes, live.Nodegroup.LaggingDesired, live.Nodegroup.LaggingMax = sizes, sizes.Desired, sizes.Max
	for i := len(asg.Instances) - 1; i >= 0 && len(asg.Instances) > sizes.Desired; i-- {
		if !asg.Instances[i].Protected {
			asg.Instances = slices.Delete(asg.Instances, i, i+1)
		}
	}
	for i := 0; len(asg.Instances) < sizes.Desired; i++ {
		node := group.Instance{ID: fmt.Sprintf("i-%03d", i), Zone: fmt.Sprint(i % asg.Zones), Lifecycle: "InService", Template: asg.Template}
		if len(asg.MembersAmong([]string{node.ID})) == 0 {
			asg.Instances = append(asg.Instances, node)
		}
	}
}

func (f *fixture) put(name settings.Name, value any) {
	full := settings.ParameterName(root, web, name)
	f.now = f.now.Add(time.Second)
	f.parameters[full] = settings.Parameter{Name: full, Value: fmt.Sprint(value), Version: f.parameters[full].Version + 1, Modified: f.now}
}

func (f *fixture) snapshot() Snapshot {
	f.live.ASG.ReadAt = f.now
	return Snapshot{
		Now: f.now, Ref: web, Settings: settings.Resolve(root, web, slices.Collect(maps.Values(f.parameters))),
		Groups: slices.DeleteFunc([]group.Live{f.live, f.replacement}, func(l group.Live) bool { return l.Nodegroup.Name == "" }),
		State:  f.state, Outcome: f.outcome, Event: f.event,
	}
}

// decide is Next, held to what must be true of every decision.
func (f *fixture) decide() Action {
	s := f.snapshot()
	before := f.portrait(s)
	action := Next(s, &f.facts)
	if after := f.portrait(s); after != before {
		f.t.Fatalf("Next changed its snapshot from\n%s\nto\n%s", before, after)
	}
	if action.Reason == "" || strings.Contains(action.Reason, "%!") || action.Step.Waits() != (action.Wait > 0) {
		f.t.Fatalf("%s has the reason %q, and waits %v", action.Step, action.Reason, action.Wait)
	}
	return action
}

// portrait follows the snapshot's pointers, as a copy of it would not.
func (f *fixture) portrait(s Snapshot) string {
	text, err := json.Marshal([]any{s.Settings, s.Groups, s.State})
	if err != nil {
		f.t.Fatalf("%v", err)
	}
	return string(text)
}

// step decides once and carries the decision out.
func (f *fixture) step() Action {
	action := f.decide()
	f.state, f.outcome, f.now = action.State, action.Outcome, f.now.Add(max(action.Wait, time.Second))
	f.told = append(f.told, action.News...)
	switch {
	case action.Step == machine.Report:
		f.state.Notified.Pending = nil
	case action.Order.Token != "":
		if outcome := f.act(action.Step, action.Order); !f.lossy {
			f.outcome = outcome
		}
	}
	return action
}

func (f *fixture) subjectOf(order machine.Order) *group.Live {
	if order.Nodegroup == f.replacement.Nodegroup.Name {
		return &f.replacement
	}
	return &f.live
}

func (f *fixture) act(step machine.Step, order machine.Order) machine.Outcome {
	f.calls = append(f.calls, order)
	outcome := machine.Outcome{Token: order.Token, Result: machine.Accepted, ID: fmt.Sprint(len(f.facts.Updates))}
	if f.answer != "" {
		return machine.Outcome{Token: order.Token, Result: f.answer, Message: "Not in Active State"}
	}
	live := f.subjectOf(order)
	after := order.Resize.Over(live.ASG.Sizes)
	if after.Max < 1 || after.Min > after.Desired || after.Desired > after.Max {
		f.t.Fatalf("%v over %v is not valid as a whole", order.Resize, live.ASG.Sizes)
	}
	if order.Resize != (group.Resize{}) {
		resizeGroup(live, after)
	}
	switch step {
	case machine.Protect, machine.Unprotect:
		for i, instance := range live.ASG.Instances {
			if slices.Contains(order.Instances, instance.ID) {
				live.ASG.Instances[i].Protected = step == machine.Protect
			}
		}
	case machine.Scale, machine.Configure:
		f.facts.Updates = append(f.facts.Updates, group.Update{ID: outcome.ID, Created: f.now, Resize: order.Resize})
	case machine.Upgrade:
		live.Nodegroup.Release = order.Release
		f.facts.Updates = append(f.facts.Updates, group.Update{ID: outcome.ID, Created: f.now, Version: true, Release: order.Release})
	case machine.Inspect, machine.Drain:
		outcome.Inspection, outcome.Drainage = f.inspection(order.Instances), f.cluster.Drainage
	case machine.AddVersion:
		outcome.ID = "2"
	case machine.UseVersion:
		live.ASG.Template = order.Template
	case machine.CreateReplacement:
		f.replacement = group.Live{Nodegroup: group.Nodegroup{Name: order.Replacement, ARN: "arn-2", Status: group.Creating}}
	case machine.DeleteGroup:
		live.Nodegroup.Status = group.Deleting
	}
	return outcome
}

func (f *fixture) inspection(ids []string) group.Inspection {
	found := f.cluster.Inspection
	for _, id := range ids {
		if !slices.ContainsFunc(found.Nodes, func(n group.NodeFacts) bool { return n.Instance == id }) {
			found.Nodes = append(slices.Clip(found.Nodes), group.NodeFacts{Instance: id, Ready: true})
		}
	}
	return found
}

// run is one execution, and returns the calls that it made.
func (f *fixture) run() []machine.Order {
	f.calls = nil
	for range 30 {
		if f.step().Step == machine.Done {
			return f.calls
		}
	}
	f.t.Fatalf("the execution does not end: %s", f.decide().Reason)
	return nil
}

// toldOnce checks that there has been exactly one notice of the wanted condition's type, and that it was of that condition.
func (f *fixture) toldOnce(t *testing.T, want *condition.Condition) {
	t.Helper()
	other := func(c *condition.Condition) bool { return c.Entry().Notice != want.Entry().Notice }
	decisiontest.Are(t, slices.DeleteFunc(slices.Clone(f.told), other), want)
}
