package scenario

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// What AWS accepts.
var (
	groupName     = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,99}/[0-9A-Za-z][\w-]{0,62}$`)
	parameterName = regexp.MustCompile(`^(/[\w.-]+){1,15}$`)
	reservedName  = regexp.MustCompile(`(?i)^/(aws|ssm)`)
)

const maxParameterName, maxParameterValue = 900, 4096

const noGroups = "found no group; expected at least one, such as prod/web: {size: 1/2/4}"

// checker finds the faults that lie between one site's values, which decoding each one cannot see.
type checker struct {
	*Scenario
	groups map[string]Group
}

func (s *Scenario) check() error {
	if err := s.checkSites(); err != nil {
		return err
	}
	l, err := s.Layout()
	if err != nil {
		return err
	}
	if err := l.limits(); err != nil {
		return err
	}
	checkers, pods := map[string]checker{}, 0
	for _, site := range l.Sites {
		c := checker{site, map[string]Group{}}
		for _, g := range site.AllGroups() {
			c.groups[g.Key] = g.Value
		}
		if err := cmp.Or(c.fleet(), c.workloads(&pods), c.parameters("parameters", site.Parameters)); err != nil {
			return err
		}
		checkers[site.site] = c
	}
	for i, step := range l.Steps {
		// Only a release can be right for one of the sites that a step reaches and wrong for another.
		fits := func(site string) bool { return step.Publish == nil || len(checkers[site].Channels(*step.Publish)) > 0 }
		site := step.Sites[max(slices.IndexFunc(step.Sites, fits), 0)]
		if err := checkers[site].step(index("steps", i), step.Step); err != nil {
			return err
		}
	}
	for _, site := range l.Sites {
		for name := range site.Expect.All() {
			if err := checkers[site.site].known(yamlfile.Join("expect", name), name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Layout) limits() error {
	s, path, groups, nodes := l.whole, "groups", 0, 0
	if len(s.Sites) > 0 {
		path = "sites"
	}
	for _, site := range l.Sites {
		for _, g := range site.AllHalves() {
			groups, nodes = groups+1, nodes+g.Value.Size.Desired
		}
	}
	switch {
	case len(l.Sites[0].Groups) == 0:
		return s.Errorf(path, noGroups)
	case groups > MaxGroups:
		return s.Errorf(path, "found %d groups; expected at most %d", groups, MaxGroups)
	case nodes > MaxNodes:
		return s.Errorf(path, "found %d nodes; expected at most %d in all", nodes, MaxNodes)
	case s.Run == 0:
		return s.Errorf("run", "found 0s; expected some time to pass")
	case s.Run > Duration(MaxGroupDays*day)/Duration(groups):
		longest := Duration((MaxGroupDays * day / time.Duration(groups)).Truncate(time.Hour))
		return s.Errorf("run", "found %v; expected at most %v for %d groups", s.Run, longest, groups)
	}
	return nil
}

func (c checker) fleet() error {
	realNames := map[string]string{}
	for _, g := range c.Groups {
		path := yamlfile.Join("groups", g.Key)
		if err := c.group(path, g.Key, g.Value); err != nil {
			return err
		}
		cluster, name := Split(g.Key)
		names := []string{cmp.Or(g.Value.RealName, name)}
		if g.Value.Standby != nil {
			names = append(names, g.Value.OtherHalf(g.Key).RealName)
		}
		for _, inEKS := range names {
			if other, taken := realNames[cluster+"/"+inEKS]; taken {
				return c.Errorf(path, "%s has the same name in EKS; expected a real-name of its own", other)
			}
			realNames[cluster+"/"+inEKS] = g.Key
		}
	}
	return nil
}

func (c checker) group(path, name string, g Group) error {
	switch {
	case !groupName.MatchString(name):
		return c.Errorf(path, "found %s; expected cluster/group such as prod/web, in letters, digits, - and _", yamlfile.Quote(name))
	case g.RealName != "" && !groupName.MatchString("cluster/"+g.RealName):
		return c.Errorf(yamlfile.Join(path, "real-name"), "found %s; expected up to 63 letters, digits, - and _", yamlfile.Quote(g.RealName))
	}
	return cmp.Or(c.release(yamlfile.Join(path, "release"), g.StartingRelease(), g), c.launch(path, g),
		c.standby(yamlfile.Join(path, "standby"), name, g))
}

func (c checker) release(path, release string, g Group) error {
	t, version := g.StartingAMIType().Details(), string(g.Kubernetes)
	if t.CheckRelease(version, release) != nil {
		return c.Errorf(path, "found %s; expected a release of %s on Kubernetes %s, such as %s",
			yamlfile.Quote(release), t.Name, version, t.SampleRelease(version))
	}
	return nil
}

func (c checker) known(path, name string) error {
	if _, ok := c.groups[name]; !ok {
		return c.Errorf(path, "found %s; expected one of the scenario's groups, such as %s", yamlfile.Quote(name), c.Groups[0].Key)
	}
	return nil
}

func (c checker) cluster(path, name string) error {
	for group := range c.groups {
		if cluster, _ := Split(group); cluster == name {
			return nil
		}
	}
	return c.Errorf(path, "found %s; expected the cluster of one of the scenario's groups", yamlfile.Quote(name))
}

func (c checker) parameters(path string, parameters Map[Verbatim]) error {
	for _, p := range parameters {
		if err := c.parameterName(yamlfile.Join(path, p.Key), p.Key); err != nil {
			return err
		}
		if len(p.Value) > maxParameterValue {
			return c.Errorf(yamlfile.Join(path, p.Key), "found %d bytes; expected at most %d, as Parameter Store does",
				len(p.Value), maxParameterValue)
		}
	}
	return nil
}

func (c checker) parameterName(path, name string) error {
	if !parameterName.MatchString(name) || reservedName.MatchString(name) || len(name) > maxParameterName {
		return c.Errorf(path, "found %s; expected a name that Parameter Store accepts, such as /nodetend/prod/web/max", yamlfile.Quote(name))
	}
	return nil
}

func (c checker) step(path string, s Step) error {
	action, err := s.action()
	switch {
	case (s.At == nil) == (s.When == nil):
		return c.Errorf(path, `expected exactly one of "at" and "when"`)
	case err != nil:
		return c.Errorf(path, "%v", err)
	case s.When != nil && c.site == "": // with sites, the Layout has found the group
		if err := c.known(yamlfile.Join(path, "when.group"), s.When.Group); err != nil {
			return err
		}
	}
	path = yamlfile.Join(path, action)
	if name := s.Group(); name != "" {
		if err := c.known(yamlfile.Join(path, "group"), name); err != nil {
			return err
		}
	}
	return cmp.Or(c.aimedAtStandby(path, s), c.action(path, s))
}

func (c checker) action(path string, s Step) error {
	for i, name := range s.Delete {
		if err := c.parameterName(index(path, i), name); err != nil {
			return err
		}
	}
	switch {
	case s.Autoscaler != nil && (s.Autoscaler.Desired == nil) == (s.Autoscaler.Add == nil):
		return c.Errorf(path, `expected exactly one of "desired" and "add"`)
	case s.Resize != nil && cmp.Or(s.Resize.Min, s.Resize.Desired, s.Resize.Max) == nil:
		return c.Errorf(path, `expected "min", "desired" or "max"`)
	case s.Publish != nil && len(c.Channels(*s.Publish)) == 0:
		g := c.Groups[0].Value
		sample := cmp.Or(s.Publish.AMIType, g.AMIType).Details().SampleRelease(string(cmp.Or(s.Publish.Kubernetes, g.Kubernetes)))
		return c.Errorf(yamlfile.Join(path, "release"),
			"found %s; expected a release for a public AMI type and Kubernetes version that the step names or a group runs, such as %s",
			yamlfile.Quote(s.Publish.Release), sample)
	case s.Update != nil && s.Update.Release != "":
		return c.update(path, *s.Update, s.Standby)
	case s.RollBackCluster != "":
		return c.cluster(path, s.RollBackCluster)
	case s.UpgradeCluster != nil:
		return c.upgrade(path, s)
	case s.FailLaunches != nil && s.FailLaunches.KMSKey && s.FailLaunches.Reason != "":
		return c.Errorf(path, `expected at most one of "reason" and "kms-key"`)
	case s.Budget != nil:
		return c.deployment(path, s.Budget.Workload)
	case s.RefusePods != nil:
		return c.deployment(path, s.RefusePods.Workload)
	case s.AdmitPods != nil:
		return c.deployment(path, s.AdmitPods.Workload)
	case s.Access != nil:
		return c.cluster(yamlfile.Join(path, "cluster"), s.Access.Cluster)
	case s.EditTemplate != nil && s.EditTemplate.InstanceType == "" && s.EditTemplate.Image == "":
		return c.Errorf(path, `expected "instance-type" or "image"`)
	case s.CreateGroup != nil && (s.CreateGroup.SelfManaged || c.selfManaged(s.CreateGroup.Name)):
		return c.Errorf(path, "found a self-managed group; expected a managed one")
	case s.CreateGroup != nil:
		return c.group(path, s.CreateGroup.Name, s.CreateGroup.Group)
	}
	return c.parameters(path, slices.Concat(s.Put, s.PutSecure))
}
