package random

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

const firstImage, nextImage, othersImage = "ami-0aaaaaaaaaaaaaaa1", "ami-0aaaaaaaaaaaaaaa2", "ami-0aaaaaaaaaaaaaaa3"

// shapes gives most groups one of the ways to change what its nodes are made of, and a reason to.
func shapes(b *builder) {
	for _, right := range []string{"AllowLaunchTemplates", "AllowReplace", "AllowSelfManaged"} {
		b.Stack = append(b.Stack, scenario.Entry[scenario.Setting]{Key: right, Value: "true"})
	}
	for _, id := range []scenario.ImageID{firstImage, nextImage, othersImage} {
		b.Images = append(b.Images, scenario.Image{ID: id, State: ec2.Available, Architecture: ec2.X86})
	}
	for name, g := range pointers(b.Groups) {
		if b.chance(0.25) {
			continue
		}
		fresh := scenario.NewGroup(g.Size)
		fresh.Zones, fresh.MaxUnavailable, fresh.RealName = g.Zones, g.MaxUnavailable, g.RealName
		*g = fresh
		pick(b, inPlace, replaced, replaced, selfManaged, selfManaged)(b, name, g)
		if g.OwnImage() {
			g.Image = firstImage
		} else {
			g.Release = releaseOf(*g, running)
		}
	}
	// Twins and recycles are for drained groups.
	if b.chance(0.9) {
		workloads(b)
	}
}

// early is a moment that leaves most of the storm to befall the work.
func (b *builder) early() time.Duration { return b.between(0, b.storm/3) }

// reshape asks for a new type or image, and may think again later.
func (b *builder) reshape(name string, g *scenario.Group) {
	if g.OwnImage() && b.chance(0.5) {
		b.at(b.early(), put(name, "image", nextImage))
	} else {
		b.at(b.early(), put(name, "instance-type", "m6i.large"))
	}
	if b.chance(0.25) {
		b.at(b.moment(), put(name, "instance-type", pick(b, "m5.large", "m7i.xlarge")))
	}
}

func inPlace(b *builder, name string, g *scenario.Group) {
	g.LaunchTemplate = scenario.WithType
	if b.chance(0.4) {
		g.Image = firstImage
	}
	b.reshape(name, g)
}

func replaced(b *builder, name string, g *scenario.Group) {
	g.LaunchTemplate = pick(b, scenario.None, scenario.WithType, scenario.WithoutType)
	b.preset(name, "strategy", "replace")
	if g.HasTemplate() && b.chance(0.4) {
		g.Image = firstImage
		b.reshape(name, g)
		return
	}
	if b.chance(0.4) {
		b.preset(name, "release", "latest")
		b.at(b.early(), scenario.Step{Publish: &scenario.Publish{Release: releaseOf(*g, running+1), AMIType: g.AMIType}})
		if b.chance(0.7) {
			return
		}
	}
	b.reshape(name, g)
}

func selfManaged(b *builder, name string, g *scenario.Group) {
	cluster, short := scenario.Split(name)
	g.SelfManaged, g.RealName, g.MaxUnavailable = true, cluster+"-"+short+"-asg", scenario.Unavailable{N: 1}
	b.preset(name, "asg", g.RealName)
	b.preset(name, "max-unavailable", pick(b, "1", "2", "3", "100%"))
	g.LaunchTemplate = pick(b, scenario.None, scenario.WithType, scenario.WithType, scenario.WithoutType)
	if g.HasTemplate() {
		g.TemplateVersion = pick(b, "number", "$Latest", "$Default")
	}
	if g.HasTemplate() && b.chance(0.6) {
		b.reshape(name, g)
		return
	}
	b.preset(name, "recycle", "on")
	b.at(b.early(), scenario.Step{EditTemplate: &scenario.EditTemplate{Group: name, Image: othersImage}})
}

// launchFailures come early, where they meet the new nodes.
func launchFailures(b *builder) {
	name, from := pick(b, b.Groups...).Key, b.early()
	if b.chance(0.5) {
		b.at(from, scenario.Step{FailLaunches: &scenario.FailLaunches{Group: name}})
		b.at(from+b.between(time.Minute, time.Hour), scenario.Step{FailLaunches: &scenario.FailLaunches{Group: name, Reason: "none"}})
	}
}
