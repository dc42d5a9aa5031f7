package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

const defaultGroup = "prod/web"

// GenerateDefault returns a world in which a group has no setting but release=latest, and perhaps its sizes.
// What happens in mid-update is tied to the update's phases, so that it is the same with the stack and without.
func GenerateDefault(seed uint64, profile scenario.Profile) *scenario.Scenario {
	b := &builder{Rand: rand.New(rand.NewPCG(seed, 3)), Scenario: scenario.New(), storm: 2 * time.Hour}
	b.About = fmt.Sprintf("Random world %d with default settings.", seed)
	b.Seed, b.Run = seed, scenario.Duration(b.storm)
	b.UseProfile(profile)
	b.EKS.OutsideShrink = pick(b, eks.Stops, eks.Stops, eks.Undershoots, eks.Relaunches, eks.Exits, eks.Idles)

	nodes := pick(b, 1, 2, b.number(1, 6), b.number(1, 12))
	g := scenario.NewGroup(scenario.Size{Min: b.number(0, min(nodes, 2)), Desired: nodes, Max: nodes + pick(b, 0, 2, 6)})
	// EKS's own default is 1, and that of the Terraform module 33%.
	g.Zones, g.MaxUnavailable = b.number(1, 3), pick(b, scenario.Unavailable{N: 1}, scenario.Unavailable{N: 33, Percent: true})
	g.Release = releaseOf(g, running)
	b.Groups = scenario.Map[scenario.Group]{{Key: defaultGroup, Value: g}}
	b.preset(defaultGroup, "release", "latest")
	smallApps(b)

	b.publish(b.between(12*time.Minute, 15*time.Minute), running+1)
	rarely(0.3, adoption)(b)
	for range pick(b, 0, 0, 1, 2, 3) {
		b.Steps = append(b.Steps, scenario.Step{
			When:       &scenario.When{Group: defaultGroup, Phase: pick(b, eks.ScaleUp, eks.Upgrade, eks.Upgrade, eks.ScaleDown)},
			Autoscaler: &scenario.Autoscaler{Group: defaultGroup, Add: new(pick(b, -1, -1, 1, 1, 2))},
		})
	}
	rarely(0.4, faults)(b)
	// Without its table nodetend knows no more of an update than plain EKS does.
	b.Steps = slices.DeleteFunc(b.Steps, func(s scenario.Step) bool { return s.LoseTable })
	return b.Scenario
}

// smallApps are the workloads that the loss of two nodes at once can take down.
func smallApps(b *builder) {
	// Plain EKS keeps a pod that is slower than its own steps only by luck. An EKS that exits never shows how long they are.
	slowest := time.Duration(b.EKS.ScaleDownStep) - 30*time.Second
	if b.EKS.OutsideShrink == eks.Exits {
		slowest = time.Minute
	}
	for i := range b.number(2, 8) {
		app := scenario.NewWorkload(defaultGroup, 2)
		app.Startup = scenario.Duration(pick(b, 10*time.Second, 30*time.Second, time.Minute, slowest))
		if b.chance(0.8) {
			app.Budget = new(1)
		}
		b.Workloads = append(b.Workloads, scenario.Entry[scenario.Workload]{Key: fmt.Sprint("app", i+1), Value: app})
	}
}

// adoption writes the sizes that the group was made with, after an autoscaler has grown it.
func adoption(b *builder) {
	size := b.Groups[0].Value.Size
	b.at(time.Minute, scenario.Step{Autoscaler: &scenario.Autoscaler{Group: defaultGroup, Add: new(b.number(1, 4))}})
	adopt := put(defaultGroup, "desired", size.Desired)
	adopt.Put = slices.Concat(put(defaultGroup, "min", size.Min).Put, adopt.Put, put(defaultGroup, "max", size.Max).Put)
	b.at(b.between(2*time.Minute, 10*time.Minute), adopt)
}
