package random

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// These worlds go well. Each test then forges the record, as if nodetend had gone wrong, and an oracle must notice.
const (
	common = `
run: 10m
stack: {AllowSelfManaged: true, AllowLaunchTemplates: true, AllowReplace: true}
workloads: {api: {group: prod/web, replicas: 6, budget: 1}}
`
	recycled = common + `
groups: {prod/web: {size: 1/3/6, self-managed: true, real-name: web, launch-template: with-type}}
parameters: {/nodetend/prod/web/asg: web, /nodetend/prod/web/drain: on, /nodetend/prod/web/max-unavailable: 1}
steps: [{at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}]`
	twinned = common + `
groups: {prod/web: {size: 1/3/6, release: 1.33.8-20260111}}
parameters: {/nodetend/prod/web/strategy: replace, /nodetend/prod/web/drain: on, /nodetend/prod/web/max-unavailable: 1}
steps: [{at: 1m, put: {/nodetend/prod/web/instance-type: m6i.large}}]`
	scaledIn = common + `
groups: {prod/web: {size: 1/3/6, release: 1.33.8-20260111}}
parameters: {/nodetend/prod/web/drain: on}
steps: [{at: 5m, put: {/nodetend/prod/web/desired: =2}}]`
	switched = common + `
groups: {prod/web: {size: 1/3/6, release: 1.33.8-20260111, standby: {}}}
parameters: {/nodetend/prod/web/strategy: pair, /nodetend/prod/web/drain: on, /nodetend/prod/web/max-unavailable: 1}
steps: [{at: 1m, put: {/nodetend/prod/web/restart: all}}]`
	switchedToARelease = common + `
groups: {prod/web: {size: 1/3/6, release: 1.33.8-20260111, standby: {}}}
parameters: {/nodetend/prod/web/strategy: pair, /nodetend/prod/web/drain: on, /nodetend/prod/web/release: latest}
steps: [{at: 0s, publish: {release: 1.33.8-20260112}}]`
	besideAJob = `
run: 10m
groups: {prod/web: {size: 1/2/6, release: 1.33.8-20260111, standby: {}}}
workloads:
  api: {group: prod/web, replicas: 4, budget: 1}
  build: {group: prod/web, controller: Job, do-not-disrupt: true, ends-at: 9m}
parameters: {/nodetend/prod/web/strategy: pair, /nodetend/prod/web/drain: on}
steps: [{at: 1m, put: {/nodetend/prod/web/restart: all}}]`
	oneNamed = common + `
groups: {prod/web: {size: 1/3/6, zones: 1, release: 1.33.8-20260111}}
parameters: {/nodetend/prod/web/drain: on}
steps: [{at: 1m, restart: {group: prod/web, nodes: 1}}]`
	aged = common + `
groups: {prod/web: {size: 1/2/6, zones: 1, release: 1.33.8-20260111}}
parameters: {/nodetend/prod/web/drain: on}
steps: [{at: 1m, put: {/nodetend/prod/web/max-age: 2h}}]`
	night = `
run: 30m
groups: {prod/web: {size: 1/3/6, release: 1.33.8-20260111}}
parameters: {/nodetend/prod/web/schedule: "2026-03-02T09:05..2026-03-02T09:20 min=0 desired=0"}`
	updated = `
run: 10m
groups: {prod/web: {size: 1/1/3, zones: 1, release: 1.33.8-20260111}}
parameters: {/nodetend/prod/web/release: latest}
steps: [{at: 0s, publish: {release: 1.33.8-20260112}}]`
)

// forger changes the record of prod/web.
type forger struct {
	*witness
	*group
}

func (f forger) write(setting, value string, at time.Time) {
	name := parameter(f.name, setting)
	f.parameters[name] = append(f.parameters[name], change[string]{at, value})
}

func (f forger) after(d time.Duration) time.Time { return f.scenario.Start.Add(d) }

// always gives a setting a value from before the start.
func (f forger) always(setting, value string) {
	f.parameters[parameter(f.name, setting)] = history[string]{{f.after(-time.Hour), value}}
}

func (f forger) resize(to autoscaling.Edit)        { f.resizeHalf(f.asg(), to) }
func (f forger) resizeStandby(to autoscaling.Edit) { f.resizeHalf(f.standby.ASG, to) }

func (f forger) resizeHalf(asg *autoscaling.Group, to autoscaling.Edit) {
	_ = asg.Update(autoscaling.Actor{Party: autoscaling.Itself, Caller: f.resizes[0].value.By.Caller}, to) // The sizes are valid.
}

var forgeries = []struct {
	oracle, world string
	forge         func(forger)
}{
	{"a pause holds changes of nodes", updated, func(f forger) { f.always("paused", "updates") }},
	{"a pause holds changes of nodes", twinned, func(f forger) { f.always("dry-run", "on") }},
	{"a pause holds changes of nodes", recycled, func(f forger) { f.write("paused", "on", f.after(2*time.Minute)) }},
	{"a pause holds the next batch", twinned, func(f forger) { f.write("paused", "updates", f.after(2*time.Minute)) }},
	{"a pause holds the next batch", scaledIn, func(f forger) { f.always("paused", "on") }},
	{"a pause holds sizes", night, func(f forger) { f.always("paused", "on") }},
	{"a denied build is not taken", updated, func(f forger) { f.always("deny", "20260112") }},

	{"the release is reached", updated, func(f forger) { f.write("release", "1.33.8-20260111", f.now()) }},
	{"the release is reached", updated, func(f forger) { f.current().Release = "1.33.8-20260111" }},
	{"the shape is reached", twinned, func(f forger) { f.write("instance-type", "m7i.large", f.now()) }},
	{"a bad build is left", updated, func(f forger) {
		f.always("alarms", "web")
		f.always("on-alarm", "rollback")
		f.alarms["web"] = history[bool]{{f.updates[0].EndedAt, true}}
	}},
	{"a bad build is left", switchedToARelease, func(f forger) {
		f.always("alarms", "web")
		f.always("on-alarm", "rollback")
		f.alarms["web"] = history[bool]{{f.lastRenewal().ended, true}}
	}},
	{"a listed build is left", updated, func(f forger) { f.write("rollback", "20260112", f.now()) }},
	{"a listed build is left", recycled, func(f forger) { f.write("rollback", f.asg().Template().Image, f.now()) }},
	{"a source is followed", recycled, func(f forger) {
		f.always("image-source", "self/golden-*")
		f.always("release", "latest")
	}},
	{"no twin is left", twinned, func(f forger) {
		f.lives = f.lives[:1]
		f.Kubernetes.Cluster("prod").Join(&kubernetes.Node{Name: "spare", Allocatable: kubernetes.Resources{MilliCPU: 4000, MemoryMiB: 4000}})
	}},
	{"the update settings come back", updated, func(f forger) {
		f.always("pace", "fast")
		f.current().Config = eks.UpdateConfig{MaxUnavailablePercentage: 100}
	}},

	{"a pause holds changes of nodes", switched, func(f forger) { f.always("paused", "updates") }},
	{"the standby ends empty", switched, func(f forger) { f.resizeStandby(autoscaling.Edit{Desired: new(1)}) }},
	{"the standby ends hidden", switched, func(f forger) { maps.Copy(f.standby.ASG.Tags, f.asg().Tags) }},
	{"the standby ends hidden", switched, func(f forger) { clear(f.asg().Tags) }},
	{"min comes down after a switch", switched, func(f forger) { f.sizes[len(f.sizes)-1].value.Min = 3 }},
	{"min comes down after a switch", switched, func(f forger) { f.resizeStandby(autoscaling.Edit{Min: new(1)}) }},

	{"a restart is done", switched, func(f forger) { f.write("restart", "all", f.now()) }},
	{"a restart is done", oneNamed, func(f forger) { f.write("restart", f.asg().Instances()[0].ID, f.now()) }},
	{"no node is replaced twice", switched, func(f forger) { f.beginSwitch(f.group) }},
	{"no node is replaced twice", oneNamed, func(f forger) {
		_ = f.asg().Update(f.resizes[0].value.By, autoscaling.Edit{Desired: new(4), Max: new(7)})
	}},
	{"nodes that are not named stay", oneNamed, func(f forger) { f.departures[0].value.due = false }},
	{"no node outlives max-age", aged, func(f forger) { f.departures[len(f.departures)-1].at = f.now() }},
	{"no node outlives max-age", aged, func(f forger) { f.asg().Instances()[0].LaunchedAt = f.now().Add(-2*time.Hour - time.Minute) }},

	{"no edit is lost", twinned, func(f forger) { f.write("max", "9", f.after(3*time.Minute)) }},
	{"no edit is lost", night, func(f forger) { f.write("max", "9", f.after(10*time.Minute)) }},
	{"no edit is lost", scaledIn, func(f forger) { // A notice is no excuse.
		f.write("desired", "=1", f.after(20*time.Minute))
		f.notices.add(f.now(), "Drain Blocked")
	}},
	{"no edit is lost", scaledIn, func(f forger) { f.write("desired", "9", f.now()) }}, // It is above max, but nobody is told.
	{"raises come at once", recycled, func(f forger) { f.write("min", "5", f.after(3*time.Minute)) }},
	{"entries are kept", night, func(f forger) { f.always("override", "2026-03-02T09:10..2026-03-02T09:15 min=2") }},
	{"no size is sent unasked", night, func(f forger) { f.always("schedule", "2026-03-02T09:05..2026-03-02T09:20 min=0") }},
	{"no size is sent unasked", recycled, func(f forger) { f.sent[0].value.Min = new(3) }},
	{"bounds end as last set", twinned, func(f forger) { f.resize(autoscaling.Edit{Max: new(7)}) }},
	{"bounds end as last set", switched, func(f forger) { f.resize(autoscaling.Edit{Max: new(7)}) }},
	{"bounds end as last set", night, func(f forger) { f.resize(autoscaling.Edit{Min: new(0)}) }},

	{"capacity is kept", switched, func(f forger) { f.departures[0].value.remaining = 2 }},
	{"nodes are accounted for", switched, func(f forger) { f.resize(autoscaling.Edit{Desired: new(2)}) }},
	{"capacity is kept", recycled, func(f forger) { f.departures[0].value.remaining = 2 }},
	{"nodes are accounted for", recycled, func(f forger) { f.resize(autoscaling.Edit{Desired: new(4)}) }},
	{"nodes are accounted for", twinned, func(f forger) { f.resize(autoscaling.Edit{Desired: new(2)}) }},
	{"nodes are accounted for", night, func(f forger) { f.resize(autoscaling.Edit{Desired: new(1)}) }},
	{"an update leaves its size", updated, func(f forger) { f.sizes.add(f.now(), autoscaling.Sizes{Min: 1, Desired: 3, Max: 3}) }},
	{"nodes that stay are protected", recycled, func(f forger) {
		for i := range f.resizes {
			f.resizes[i].value.protected = 0
		}
	}},

	{"pods stay up", twinned, func(f forger) {
		f.outages[0].evictions.add(f.now(), eviction{group: f.group})
		f.outages[0].lost++
	}},
	{"marked pods stay", besideAJob, func(f forger) {
		node := f.node(f.group, f.asg().Instances()[0])
		f.calledCluster(&kubernetes.Request{Node: node, Evicted: true, Marked: []string{"build"}})
	}},
	{"success waits for pods", twinned, func(f forger) { f.outages[len(f.outages)-1].ended = time.Time{} }},
}

func TestEveryOracleHasAForgedRecord(t *testing.T) {
	forged := map[string]bool{}
	for _, test := range forgeries {
		forged[test.oracle] = true
	}
	for _, o := range oracles {
		if !forged[o.name] {
			t.Errorf("no forgery makes %q fail", o.name)
		}
	}
}

func TestOraclesNoticeAForgedRecord(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays a world for each forgery; make test SHORT= runs it")
	}
	t.Parallel()
	for _, test := range forgeries {
		t.Run(test.oracle, func(t *testing.T) {
			t.Parallel()
			c := atRestAndWell(t, test.world)
			test.forge(forger{c[0], c[0].groups[0]})
			found, _ := c.judge()
			if !slices.ContainsFunc(found, func(finding string) bool { return strings.HasPrefix(finding, "prod/web: "+test.oracle+":") }) {
				t.Errorf("the findings are %q", found)
			}
		})
	}
}

func atRestAndWell(t *testing.T, world string) company {
	t.Helper()
	s, err := scenario.Read(strings.NewReader(world))
	if err != nil {
		t.Fatal(err)
	}
	c, err := witnessed(s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c[0].Close)
	rested := c.settle()
	found, _ := c.judge()
	if !rested || found != nil {
		t.Fatalf("before the forgery, at rest is %v and the findings are %q", rested, found)
	}
	return c
}
