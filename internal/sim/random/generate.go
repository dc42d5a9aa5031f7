// Package random makes up worlds from a seed, plays them, and judges nodetend by
// what the simulated services saw. Its oracles share no code with the product.
//
// A world is a storm, in which anything may happen, and then a calm in which the
// faults have stopped and everything must come right. To cover a new feature, add
// a part that uses it, and an oracle for what it promises.
package random

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// A part adds one feature to a world. Its weight says how likely it is beside the others.
type part struct {
	name   string
	weight float64
	add    func(*builder)
}

// parts are chosen one by one, so that any may meet any other. They are added in this order, since some build on earlier ones.
var parts = []part{
	{"shapes", 1.1, shapes},
	{"pairs", 0.9, pairs},
	{"image sources", 2.5, imageSources},
	{"restarts", 0.6, restarts},
	{"max-age", 0.5, maxAges},
	{"pods", 1, workloads},
	{"jobs", 0.6, jobs},
	{"obstacles", 1, obstacles},
	{"upgrades", 0.5, upgrades},
	{"shrinks", 1, shrinks},
	{"a fast pace", 1, func(b *builder) { b.preset(defaults, "pace", "fast") }},
	{"expedites", 0.4, expedites},
	{"approvals", 0.3, approvals},
	{"stages", 0.7, stages},
	{"releases", 2, releases},
	{"gates", 0.7, gates},
	{"a bad build", 0.6, badBuild},
	{"bakes", 0.9, bakes},
	{"denied builds", 0.6, deniedBuilds},
	{"rollbacks", 1, rollbacks},
	{"pins", 1, pins},
	{"outside updates", 0.8, outsideUpdates},
	{"schedules", 0.9, schedules},
	{"scale-ins", 0.8, scaleIns},
	{"size edits", 1.3, sizeEdits},
	{"an autoscaler", 1.3, autoscaler},
	{"outside resizes", 0.8, outsideResizes},
	{"stops", 1.5, stops},
	{"slips", 0.7, slips},
	{"mistakes", 0.7, mistakes},
	{"troubled standbys", 1.2, standbyTrouble},
	{"failures", 1.3, failures},
	{"launch failures", 0.5, launchFailures},
	{"retries", 1.3, retries},
	{"deleted groups", 1, lifecycle},
	{"faults", 1.6, faults},
}

// starts put a storm across an ordinary morning, midnight, and both changes of the clocks in Europe.
var starts = []time.Time{
	time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC),
	time.Date(2026, time.March, 6, 23, 0, 0, 0, time.UTC),
	time.Date(2026, time.March, 29, 0, 15, 0, 0, time.UTC),
	time.Date(2026, time.October, 25, 0, 15, 0, 0, time.UTC),
}

// builder is a scenario in the making.
type builder struct {
	*rand.Rand
	*scenario.Scenario
	storm time.Duration
	// brief are the times at which work of a few minutes is asked for.
	brief []time.Duration
	// types are the AMI types that all sites share.
	types []scenario.AMIType
	// A site's builder has the sites that came before it.
	inSite  bool
	earlier scenario.Map[scenario.Site]
}

// Generate returns the world of a seed. Its run ends with the storm; Play adds the calm.
func Generate(seed uint64) *scenario.Scenario {
	b := &builder{Rand: rand.New(rand.NewPCG(seed, 2)), Scenario: scenario.New()}
	b.storm = b.between(40*time.Minute, 100*time.Minute)
	b.Seed, b.Start.Time, b.Run = seed, pick(b, starts...), scenario.Duration(b.storm)
	b.chooseEKS()
	b.types = b.amiTypes()

	// A sparse world leaves nodetend few excuses, and a dense one has many meetings.
	density := pick(b, 0.2, 0.35, 0.5)
	var chosen []part
	var names []string
	for _, p := range parts {
		if b.chance(density * p.weight) {
			chosen, names = append(chosen, p), append(names, p.name)
		}
	}
	if b.chance(0.12) {
		names = append(names, "sites")
		b.sites(chosen)
	} else {
		b.fleet(pick(b, 1, 1, 2, 2, 3, 4))
		b.add(chosen)
	}
	b.About = fmt.Sprintf("Random world %d: %s.", seed, cmp.Or(strings.Join(names, ", "), "nothing happens"))
	due := func(s scenario.Step) scenario.Duration { return *cmp.Or(s.At, &b.Run) }
	slices.SortStableFunc(b.Steps, func(x, y scenario.Step) int { return cmp.Compare(due(x), due(y)) })
	return b.Scenario
}

func (b *builder) add(chosen []part) {
	for _, p := range chosen {
		p.add(b)
	}
	b.mendBothHalves()
}

// chooseEKS gives half of the worlds a profile, and mixes the behaviours that AWS does not document in the rest.
func (b *builder) chooseEKS() {
	b.UseProfile(pick(b, scenario.Profiles...))
	b.EKS.OutsideShrink = pick(b, eks.Stops, eks.Undershoots, eks.Relaunches, eks.Exits, eks.Idles)
	if b.chance(0.5) {
		return
	}
	seconds := func(choices ...int) scenario.Duration {
		return scenario.Duration(pick(b, choices...)) * scenario.Duration(time.Second)
	}
	e := &b.EKS
	e.OldNodes = pick(b, eks.Replaced, eks.Decremented, eks.ReplacedIfNeeded)
	e.Surge = pick(b, eks.SurgeZones, eks.SurgeCeiling, eks.SurgeLeast, eks.SurgeRandom)
	e.NoChange = pick(b, eks.NoChangeReplaces, eks.NoChangeIgnored, eks.NoChangeRefused)
	e.SurgeGap, e.Replace, e.ScaleDownStep = seconds(0, 30), seconds(180, 300), seconds(15, 30, 90, 90, 120)
	e.ShrinkTail, e.ConfigLag, e.DrainDeadline = seconds(0, 0, 0, 120, 900), seconds(0, 60, 300), seconds(900, 1800)
	for _, on := range []*bool{
		&e.RestoresMax, &e.RestoresSize, &e.EarlyScaleDown, &e.MarksNewNodes, &e.AnyRaiseExits,
		&e.HidesSurge, &e.RoundsDown, &e.FollowsCluster, &e.WritesStaleDesired, &e.CloudTrail,
	} {
		*on = b.chance(0.3)
	}
}

// fleet makes some groups. The cluster test comes before prod, since a group follows only earlier ones.
func (b *builder) fleet(groups int) {
	// Small groups have short updates, so that stages, bakes and rollbacks fit in a storm.
	most := pick(b, 2, 5, 8)
	if groups > 2 || b.inSite {
		most = pick(b, 2, 2, 4)
	}
	for _, name := range []string{"web", "api", "batch", "edge"}[:groups] {
		g := b.newGroup(most)
		g.AMIType, g.Kubernetes = pick(b, b.types...), pick[scenario.Version](b, "1.33", "1.33", "1.32")
		if b.chance(0.04) {
			g.AMIType = pick[scenario.AMIType](b, "AL2023_x86_64_STANDARD", "BOTTLEROCKET_x86_64")
		}
		g.Release = releaseOf(g, running)
		if b.chance(0.2) {
			g.RealName = name + "-20260101"
		}
		b.Groups = append(b.Groups, scenario.Entry[scenario.Group]{Key: pick(b, "prod/", "prod/", "test/") + name, Value: g})
	}
	slices.SortStableFunc(b.Groups, func(x, y scenario.Entry[scenario.Group]) int { return cmp.Compare(y.Key[0], x.Key[0]) })
	b.preset(defaults, "enroll", "on")
	if b.chance(0.5) {
		b.preset(pick(b, defaults, "prod/"+defaults), "concurrency", b.number(1, 3))
	}
}

func (b *builder) amiTypes() []scenario.AMIType {
	return pick(b,
		[]scenario.AMIType{"AL2023_x86_64_STANDARD"},
		[]scenario.AMIType{"AL2023_x86_64_STANDARD", "AL2023_ARM_64_STANDARD"},
		[]scenario.AMIType{"BOTTLEROCKET_x86_64", "BOTTLEROCKET_ARM_64"})
}

func (b *builder) newGroup(most int) scenario.Group {
	nodes := b.number(1, most)
	if b.chance(0.06) {
		nodes = 0
	}
	unavailable := pick(b, scenario.Unavailable{N: 2}, scenario.Unavailable{N: 4}, scenario.Unavailable{N: 8},
		scenario.Unavailable{N: 50, Percent: true})
	if b.chance(0.01) {
		nodes, unavailable = 55, scenario.Unavailable{N: 33, Percent: true} // more than one call can protect
	}
	g := scenario.NewGroup(scenario.Size{Min: b.number(0, min(nodes, 3)), Desired: nodes, Max: max(1, nodes+pick(b, 0, 2, 6, 12))})
	g.Zones, g.MaxUnavailable = b.number(1, 3), unavailable
	if b.chance(0.08) {
		g.UpdateStrategy = eks.StrategyMinimal
	}
	if b.chance(0.08) {
		g.Status = string(eks.Degraded)
	}
	return g
}

func pick[T any](b *builder, choices ...T) T { return choices[b.IntN(len(choices))] }

func (b *builder) chance(share float64) bool  { return b.Float64() < share }
func (b *builder) number(least, most int) int { return least + b.IntN(most-least+1) }

func (b *builder) between(least, most time.Duration) time.Duration {
	return (least + time.Duration(b.Int64N(int64(most-least)+1))).Truncate(time.Second)
}

// moment is a time in the storm, early enough for a put of several values to end within it.
// Half fall in the minutes after a switch or a restart is asked for, since those are soon over.
func (b *builder) moment() time.Duration {
	if len(b.brief) > 0 && b.chance(0.5) {
		return pick(b, b.brief...) + b.between(0, 6*time.Minute)
	}
	return b.between(0, b.storm-time.Minute)
}

// briefWork takes a step that starts work of a few minutes at once.
func (b *builder) briefWork(step scenario.Step) {
	at := b.between(time.Minute, b.storm/2)
	b.at(at, step)
	b.brief = append(b.brief, at)
}

// scope is a group, or the defaults of its cluster or of the fleet.
func (b *builder) scope(group string) string { return pick(b, scopes(group)...) }

func (b *builder) at(t time.Duration, step scenario.Step) {
	step.At = new(scenario.Duration(min(max(t, 0), b.storm)))
	b.Steps = append(b.Steps, step)
}

// updatedByEKS reports whether a group's nodes change by EKS's updates, and not by a twin, a switch or a recycle.
func (b *builder) updatedByEKS(group string) bool {
	g, _ := b.Groups.Get(group)
	_, replaced := b.Parameters.Get(parameter(group, "strategy"))
	return !g.SelfManaged && !replaced
}

// sometime takes a step at any moment, or as a group's update enters a phase.
func (b *builder) sometime(group string, step scenario.Step) {
	if b.chance(0.7) || !b.updatedByEKS(group) {
		b.at(b.moment(), step)
		return
	}
	step.When = &scenario.When{Group: group, Phase: pick(b, eks.Setup, eks.ScaleUp, eks.Upgrade, eks.ScaleDown, eks.End)}
	b.Steps = append(b.Steps, step)
}

// spell starts something in the storm, and ends it by the calm.
func (b *builder) spell(begin, end scenario.Step) {
	from := b.moment()
	b.at(from, begin)
	b.at(from+b.between(5*time.Second, 40*time.Minute), end)
}

// preset writes a parameter before the stack is installed, unless it has a value already.
func (b *builder) preset(scope, setting string, value any) {
	_, set := b.Parameters.Get(parameter(scope, setting))
	if !set {
		b.Parameters = append(b.Parameters, put(scope, setting, value).Put...)
	}
}

func put(scope, setting string, value any) scenario.Step {
	text := scenario.Verbatim(fmt.Sprint(value))
	return scenario.Step{Put: scenario.Map[scenario.Verbatim]{{Key: parameter(scope, setting), Value: text}}}
}
