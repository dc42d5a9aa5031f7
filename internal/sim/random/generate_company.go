package random

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// stages may reach across sites, and may name a whole cluster.
func stages(b *builder) {
	b.preset(defaults, "soak", pick(b, "5m", "10m", "20m"))
	for i, g := range b.Groups {
		var leaders []string
		for name, site := range b.earlier.All() {
			for _, leader := range leadersAmong(site.Groups, g.Value, "") {
				leaders = append(leaders, scenario.Qualify(name, leader))
			}
		}
		leaders = append(leaders, leadersAmong(b.Groups[:i], g.Value, clusterOf(g.Key))...)
		if len(leaders) == 0 || b.chance(0.2) {
			continue
		}
		// The nearest stages are the likeliest, since that makes long chains.
		chosen := []string{pick(b, pick(b, leaders[max(0, len(leaders)-2):]...), pick(b, leaders...))}
		other := pick(b, leaders...)
		if other != chosen[0] && b.chance(0.25) {
			chosen = append(chosen, other)
		}
		b.preset(g.Key, "after", strings.Join(chosen, ","))
	}
}

// leadersAmong lists the ways in which a follower can name some groups. It does not name the whole of its own cluster.
func leadersAmong(groups scenario.Map[scenario.Group], follower scenario.Group, ownCluster string) (names []string) {
	for name, g := range groups.All() {
		if g.AMIType.Details().Family != follower.AMIType.Details().Family || g.OwnImage() != follower.OwnImage() {
			continue
		}
		names = append(names, name)
		if clusterOf(name) != ownCluster {
			names = append(names, clusterOf(name)+"/*")
		}
	}
	return names
}

// sites makes two or three sites from the same parts. Their groups often have the same names.
func (b *builder) sites(chosen []part) {
	for _, name := range []string{"dev", "stage", "live"}[:pick(b, 2, 2, 3)] {
		site := &builder{Rand: b.Rand, Scenario: scenario.New(), storm: b.storm, types: b.types, inSite: true, earlier: b.Sites}
		site.Start, site.EKS = b.Start, b.EKS
		site.fleet(b.number(1, 2))
		site.add(chosen)
		// Sites meet only where one follows another.
		followers(site)
		stages(site)
		b.join(name, site)
	}
	sharedReleases(b)
	hubOutages(b)
	circle(b)
}

// join adds a site. Its faults become steps, which lets one site be in trouble while another is not.
func (b *builder) join(name string, site *builder) {
	first := []scenario.Step{{Events: &site.Events}, {Faults: &site.Faults}}
	for i := range first {
		first[i].At = new(scenario.Duration(0))
	}
	for _, step := range append(first, site.Steps...) {
		step.Site = name
		b.Steps = append(b.Steps, step)
	}
	own := scenario.Site{Stack: site.Stack, Images: site.Images, Groups: site.Groups, Workloads: site.Workloads, Parameters: site.Parameters}
	b.Sites = append(b.Sites, scenario.Entry[scenario.Site]{Key: name, Value: own})
}

// hubOutages cut one site off, or all. Some never end, since what needs no hub must come right without one.
func hubOutages(b *builder) {
	if b.chance(0.25) {
		return
	}
	// A leader's last report may say that all is well, and be stale by the time that its follower is ready.
	if b.chance(0.35) {
		follower := &b.Sites[1]
		follower.Value.Parameters = append(follower.Value.Parameters, put(defaults, "paused", "on").Put...)
		resume := put(defaults, "paused", "off")
		resume.Site = follower.Key
		b.at(b.storm-b.between(10*time.Minute, 22*time.Minute), scenario.Step{Site: b.Sites[0].Key, Hub: scenario.HubUnreachable})
		b.at(b.storm, resume)
		return
	}
	site, from := pick(b, "", pick(b, b.Sites...).Key, b.Sites[0].Key), b.between(0, b.storm/2)
	b.at(from, scenario.Step{Site: site, Hub: scenario.HubUnreachable})
	if b.chance(0.7) {
		b.at(from+b.between(time.Minute, 70*time.Minute), scenario.Step{Site: site, Hub: "granted"})
	}
}

// circle now and then has a group of the first site follow one of the last, which may close a cycle.
func circle(b *builder) {
	first, last := &b.Sites[0].Value, b.Sites[len(b.Sites)-1]
	name, leaders := first.Groups[0].Key, leadersAmong(last.Value.Groups, first.Groups[0].Value, "")
	if len(leaders) > 0 && b.chance(0.08) {
		first.Parameters = append(first.Parameters, put(name, "after", scenario.Qualify(last.Key, pick(b, leaders...))).Put...)
	}
}

// sharedReleases publishes each build at every site, mostly at one moment, as AWS does in its Regions.
func sharedReleases(b *builder) {
	publish := func(at time.Duration, build int) {
		for name, site := range b.Sites.All() {
			steps := slices.DeleteFunc(slices.Clone(b.Steps), func(s scenario.Step) bool { return s.Site != name })
			part, lag := &builder{Scenario: &scenario.Scenario{Groups: site.Groups, Steps: steps}}, pick(b, 0, 0, 0, 20*time.Minute)
			for _, p := range part.publications(build) {
				b.at(at+lag, scenario.Step{Site: name, Publish: &p})
			}
		}
	}
	first := b.between(0, b.storm/6)
	publish(first, running+1)
	if b.chance(0.3) {
		publish(b.between(first+time.Second, b.storm), pick(b, newest, newest, running))
	}
}

// upgrades move control planes on, or find them ahead of their groups, and ask some groups to follow.
func upgrades(b *builder) {
	for _, g := range pointers(b.Groups) {
		if g.AMIType.Details().Family == eks.AmazonLinux && g.Kubernetes == "1.32" && b.chance(0.2) {
			g.AMIType = "AL2_x86_64"
			// A standby that stays on AL2023 is the way off AL2.
			if g.Standby != nil && b.chance(0.5) {
				g.Standby.AMIType = g.AMIType
			}
		}
	}
	for _, cluster := range []string{"test", "prod"} {
		has := slices.ContainsFunc(b.Groups, func(g scenario.Entry[scenario.Group]) bool { return strings.HasPrefix(g.Key, cluster+"/") })
		if has && b.chance(0.9) {
			b.at(b.early(), scenario.Step{UpgradeCluster: &scenario.UpgradeCluster{Cluster: cluster, Kubernetes: "1.34"}})
		}
	}
	if b.chance(0.5) {
		b.preset(defaults, "kubernetes", "cluster")
	}
	for _, g := range b.Groups {
		if b.chance(0.6) {
			b.eventually(b.scope(g.Key), "kubernetes", "cluster")
		}
		if b.chance(0.12) {
			b.eventually(g.Key, "kubernetes", "off")
		}
		if b.chance(0.2) {
			b.preset(g.Key, "release", "off")
		}
	}
}

// rarely adds a part to a share of the worlds, or of their sites.
func rarely(share float64, part func(*builder)) func(*builder) {
	return func(b *builder) {
		if b.chance(share) {
			part(b)
		}
	}
}
