package random

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// pairs gives most managed groups a standby, and most of those a reason to switch.
func pairs(b *builder) {
	for name, g := range pointers(b.Groups) {
		if !b.updatedByEKS(name) || b.chance(0.2) {
			continue
		}
		if len(b.Images) == 0 && b.chance(0.2) {
			b.giveOwnImage(g)
		}
		g.Standby = g.NewStandby()
		b.preset(name, "strategy", "pair")
		if b.chance(0.25) {
			b.setApart(g)
		}
		switch {
		case b.chance(0.3):
			b.briefWork(put(name, "restart", "all"))
		case g.OwnImage() || b.inSite:
		case b.chance(0.5): // The standby has the release already, so the switch starts at once.
			g.Standby.Release = releaseOf(*g, running+1)
			b.briefWork(put(name, "release", g.Standby.Release))
		default:
			b.preset(name, "release", "latest")
			b.at(b.early(), scenario.Step{Publish: &scenario.Publish{Release: releaseOf(*g, running+1), AMIType: g.AMIType}})
		}
	}
	if b.chance(0.95) {
		workloads(b)
	}
}

// giveOwnImage is for a group in a world without shapes, which has no other custom AMI.
func (b *builder) giveOwnImage(g *scenario.Group) {
	b.Stack = append(b.Stack, scenario.Entry[scenario.Setting]{Key: "AllowLaunchTemplates", Value: "true"})
	b.Images = append(b.Images, scenario.Image{ID: firstImage, State: ec2.Available, Architecture: ec2.X86})
	fresh := scenario.NewGroup(g.Size)
	fresh.Zones, fresh.MaxUnavailable, fresh.RealName = g.Zones, g.MaxUnavailable, g.RealName
	fresh.LaunchTemplate, fresh.Image = scenario.WithType, firstImage
	*g = fresh
}

// setApart makes a standby differ from its group in one way.
func (b *builder) setApart(g *scenario.Group) {
	other := g.Standby
	switch b.number(0, 4) {
	case 0:
		other.Size.Max = b.number(1, g.Size.Max+4)
	case 1:
		other.Zones = b.number(1, 3)
	case 2:
		other.Status = string(eks.Degraded)
	case 3:
		if !g.OwnImage() {
			other.Release = releaseOf(*g, pick(b, 0, running+1))
		}
	default:
		other.InstanceType = "m6i.large"
		if g.AMIType.Details().Architecture() == ec2.ARM {
			other.InstanceType = "m7g.large"
		}
	}
}

// standbyTrouble is what others do to the half that is not in use.
func standbyTrouble(b *builder) {
	for name, g := range b.Groups.All() {
		if g.Standby == nil {
			continue
		}
		for range b.number(1, 2) {
			b.troubleStandby(name)
		}
	}
}

func (b *builder) troubleStandby(name string) {
	at := func(step scenario.Step) {
		step.Standby = true
		b.at(b.moment(), step)
	}
	switch b.number(0, 9) {
	case 0, 1, 2:
		at(scenario.Step{Autoscaler: &scenario.Autoscaler{Group: name, Add: new(b.number(1, 2))}})
	case 3:
		at(scenario.Step{Resize: &scenario.Resize{Group: name, Desired: new(1), Min: pick(b, nil, nil, new(1))}})
	case 4:
		at(scenario.Step{Update: &scenario.Update{Group: name}})
	case 5:
		at(scenario.Step{DeleteGroup: name})
	case 6:
		at(scenario.Step{RecreateGroup: name})
	case 7:
		b.spell(
			scenario.Step{Standby: true, Health: &scenario.Health{Group: name, Issue: "AccessDenied"}},
			scenario.Step{Standby: true, Health: &scenario.Health{Group: name, Issue: "none"}})
	case 8:
		b.spell(
			scenario.Step{Standby: true, FailLaunches: &scenario.FailLaunches{Group: name}},
			scenario.Step{FailLaunches: &scenario.FailLaunches{Group: name, Reason: "none"}})
	default:
		b.spell(
			scenario.Step{Standby: true, FailUpdates: &scenario.FailUpdates{Group: name, Code: "NodeCreationFailure"}},
			scenario.Step{FailUpdates: &scenario.FailUpdates{Group: name, Code: "none"}})
	}
}

// mendBothHalves repeats for the standby each step that ends a trouble, since a pair's halves may have changed places since it began.
func (b *builder) mendBothHalves() {
	for _, step := range b.Steps {
		g, _ := b.Groups.Get(step.Group())
		launches := step.FailLaunches != nil && step.FailLaunches.Reason == "none"
		updates := step.FailUpdates != nil && step.FailUpdates.Code == "none"
		if g.Standby != nil && (launches || updates) {
			step.Standby = true
			b.Steps = append(b.Steps, step)
		}
	}
}

// jobs are marked pods that end, mostly in the storm.
func jobs(b *builder) {
	if len(b.Workloads) == 0 {
		return
	}
	for name, g := range b.Groups.All() {
		if g.Size.Desired == 0 || b.chance(0.3) {
			continue
		}
		job := scenario.NewWorkload(name, b.number(1, 2))
		job.Controller, job.EndsAt = kubernetes.Job, new(scenario.Duration(b.between(b.storm/4, b.storm)))
		job.DoNotDisrupt = b.chance(0.5)
		job.SafeToEvict = job.DoNotDisrupt
		b.Workloads = append(b.Workloads, scenario.Entry[scenario.Workload]{Key: podsOf(name, "job"), Value: job})
	}
}

// restarts ask for all of a group's nodes or for the oldest, and may ask again or think better of it.
func restarts(b *builder) {
	if b.chance(0.95) {
		workloads(b)
	}
	for _, g := range b.Groups {
		if b.chance(0.7) {
			b.briefWork(b.restart(g.Key))
		}
		if b.chance(0.4) {
			b.sometime(g.Key, b.restart(g.Key))
		}
		if b.chance(0.1) {
			b.at(b.moment(), scenario.Step{Delete: []string{parameter(g.Key, "restart")}})
		}
	}
}

func (b *builder) restart(group string) scenario.Step {
	if b.chance(0.4) {
		return scenario.Step{Restart: &scenario.Nodes{Group: group, Nodes: b.number(1, 2)}}
	}
	return put(group, "restart", "all")
}

// maxAges are mostly below the age of the first nodes, which is 45 days. The shortest claims their successors too.
func maxAges(b *builder) {
	if b.chance(0.95) {
		workloads(b)
	}
	scope := b.scope(pick(b, b.Groups...).Key)
	age := pick(b, scenario.Duration(shortMaxAge).String(), "30d", "30d", "46d1h")
	b.at(b.between(0, b.storm/2), put(scope, "max-age", age))
	if b.chance(0.15) {
		b.at(b.between(b.storm/2+time.Second, b.storm), put(scope, "max-age", pick(b, "off", "90d")))
	}
}
