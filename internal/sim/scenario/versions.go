package scenario

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Channel is an AMI type at a Kubernetes version: what one public parameter is for.
type Channel struct {
	AMIType    AMIType
	Kubernetes Version
}

// Channels returns where a release is published: as the step says, and otherwise
// as the scenario's groups have it or their clusters come to, wherever the release fits.
func (s *Scenario) Channels(p Publish) []Channel {
	var channels []Channel
	upgrades := s.Upgrades()
	for name, g := range s.AllHalves().All() {
		cluster, _ := Split(name)
		own := Channel{g.StartingAMIType(), g.Kubernetes}
		for _, version := range append([]Version{g.Kubernetes}, upgrades[cluster]...) {
			c := Channel{cmp.Or(p.AMIType, own.AMIType), cmp.Or(p.Kubernetes, version)}
			t := c.AMIType.Details()
			exists := t.Family != eks.Custom && (c == own || t.CheckVersion(string(c.Kubernetes)) == nil)
			if exists && !slices.Contains(channels, c) && t.CheckRelease(string(c.Kubernetes), p.Release) == nil {
				channels = append(channels, c)
			}
		}
	}
	return channels
}

// Upgrades returns, by cluster, the versions that steps upgrade it to.
func (s *Scenario) Upgrades() map[string][]Version {
	upgrades := map[string][]Version{}
	for _, step := range s.Steps {
		if u := step.UpgradeCluster; u != nil && !slices.Contains(upgrades[u.Cluster], u.Kubernetes) {
			upgrades[u.Cluster] = append(upgrades[u.Cluster], u.Kubernetes)
		}
	}
	return upgrades
}

func later(a, b Version) Version {
	if eks.Newer(string(a), string(b)) {
		return a
	}
	return b
}

// newest returns the newest version that a cluster's groups run, or "" if it has none.
func newest(groups Map[Group], cluster string) (version Version) {
	for name, g := range groups.All() {
		if its, _ := Split(name); its == cluster {
			version = later(version, g.Kubernetes)
		}
	}
	return version
}

// upgrade refuses a step that would take a control plane back. Only a run can tell the order of steps that have no time.
func (c checker) upgrade(path string, s Step) error {
	u, reached := s.UpgradeCluster, newest(c.Groups, s.UpgradeCluster.Cluster)
	if err := c.cluster(yamlfile.Join(path, "cluster"), u.Cluster); err != nil {
		return err
	}
	writtenBefore := true
	for _, other := range c.Steps {
		writtenBefore = writtenBefore && other.UpgradeCluster != u
		if o := other.UpgradeCluster; o != nil && o.Cluster == u.Cluster && other.At != nil && s.At != nil {
			if *other.At < *s.At || *other.At == *s.At && writtenBefore {
				reached = later(reached, o.Kubernetes)
			}
		}
	}
	if later(reached, u.Kubernetes) != u.Kubernetes {
		return c.Errorf(yamlfile.Join(path, "kubernetes"), "found %s; expected %s or newer, which %s runs by then; roll-back-cluster goes back",
			u.Kubernetes, reached, u.Cluster)
	}
	return nil
}

// update refuses a release that suits neither the version named, nor the group's, nor one that its cluster ever has.
func (c checker) update(path string, u Update, standby bool) error {
	g := c.groups[u.Group]
	if standby && g.Standby != nil {
		g = g.OtherHalf(u.Group)
	}
	cluster, _ := Split(u.Group)
	named := Version(g.StartingAMIType().Details().VersionOf(u.Release))
	if named != "" && (named == newest(c.AllHalves(), cluster) || slices.Contains(c.Upgrades()[cluster], named)) {
		g.Kubernetes = named
	}
	g.Kubernetes = cmp.Or(u.Kubernetes, g.Kubernetes)
	return c.release(yamlfile.Join(path, "release"), u.Release, g)
}
