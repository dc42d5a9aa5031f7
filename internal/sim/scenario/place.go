package scenario

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Placed is a step and the sites that it reaches. Its names are local, but its When has a qualified one.
type Placed struct {
	Step
	Sites []string
}

// thing is something at a site that a step can name.
type thing struct{ kind, name string }

// The kinds of thing, which are also the keys under which steps name them.
const aGroup, aCluster, aWorkload = "group", "cluster", "workload"

// subject returns what the step acts on, with its name ready to be changed. The name is empty if it has none.
func (s *Step) subject() (kind string, name *string) {
	switch {
	case s.UpgradeCluster != nil:
		return aCluster, &own(&s.UpgradeCluster).Cluster
	case s.RollBackCluster != "":
		return aCluster, &s.RollBackCluster
	case s.Access != nil:
		return aCluster, &own(&s.Access).Cluster
	case s.Budget != nil:
		return aWorkload, &own(&s.Budget).Workload
	case s.RefusePods != nil:
		return aWorkload, &own(&s.RefusePods).Workload
	case s.AdmitPods != nil:
		return aWorkload, &own(&s.AdmitPods).Workload
	default:
		return aGroup, s.group()
	}
}

// everywhere reports whether the step reaches every site unless it names one: it is AWS's doing, or an image that all share.
func (s Step) everywhere() bool {
	return s.Publish != nil || s.Events != nil || s.Faults != nil || s.Image != nil || s.RefuseRelease+s.AcceptRelease+s.Hub != ""
}

// Place finds the sites that a step reaches, as if the scenario had it.
func (l *Layout) Place(step Step) (Placed, error) { return l.place("step", step) }

func (l *Layout) place(path string, step Step) (Placed, error) {
	s := l.whole
	switch {
	case len(s.Sites) == 0 && step.Site != "":
		return Placed{}, s.Errorf(yamlfile.Join(path, "site"), `found %s; expected "site" only in a scenario with "sites"`,
			yamlfile.Quote(step.Site))
	case len(s.Sites) == 0 && step.Hub != "":
		return Placed{}, s.Errorf(yamlfile.Join(path, "hub"), `expected "hub" only in a scenario with "sites"`)
	case len(s.Sites) == 0:
		return Placed{step, []string{""}}, nil
	case step.Site != "" && l.Site(step.Site) == nil:
		return Placed{}, s.Errorf(yamlfile.Join(path, "site"), "found %s; expected %s", yamlfile.Quote(step.Site), alternatives(l.names()))
	}
	action, err := step.action()
	if err != nil {
		return Placed{}, s.Errorf(path, "%v", err)
	}
	sites, err := l.reach(path, action, &step)
	if err != nil {
		return Placed{}, err
	}
	if step.When != nil {
		// A name that several sites have means the group at the step's own.
		var near string
		if len(sites) == 1 && slices.Contains(l.homes[thing{aGroup, step.When.Group}], sites[0]) {
			near = sites[0]
		}
		site, group, err := l.find(yamlfile.Join(path, "when.group"), aGroup, step.When.Group, near)
		if err != nil {
			return Placed{}, err
		}
		own(&step.When).Group = Qualify(site, group)
	}
	step.Site = ""
	return Placed{step, sites}, nil
}

// reach returns the sites at which a step acts, and makes the name of its subject local.
func (l *Layout) reach(path, action string, step *Step) (sites []string, err error) {
	site := step.Site
	switch kind, name := step.subject(); {
	case *name != "" && step.CreateGroup != nil:
		site, *name, err = l.findRoom(yamlfile.Join(yamlfile.Join(path, action), kind), *name, site)
	case *name != "":
		site, *name, err = l.find(yamlfile.Join(yamlfile.Join(path, action), kind), kind, *name, site)
	case site != "":
	case step.everywhere() || len(l.Sites) == 1:
		return l.names(), nil
	default:
		err = l.whole.Errorf(path, `found %s with no site; expected the key "site", with %s`, action, alternatives(l.names()))
	}
	return []string{site}, err
}

// findRoom is find for a group that is yet to be made. If nothing names its site, its cluster does.
func (l *Layout) findRoom(path, name, given string) (site, local string, err error) {
	if site, local, err = l.named(path, name, given); site == "" && err == nil {
		cluster, _ := Split(local)
		site = l.Sites[0].site
		if len(l.Sites) > 1 {
			site, _, err = l.find(path, aCluster, cluster, "")
		}
	}
	return site, local, err
}

// find returns the site of a thing: the one that is given or in its name, or else the only one that has it.
func (l *Layout) find(path, kind, name, given string) (site, local string, err error) {
	if site, local, err = l.named(path, name, given); err != nil {
		return "", "", err
	}
	switch homes := l.homes[thing{kind, local}]; {
	case site != "" && slices.Contains(homes, site):
		return site, local, nil
	case site != "":
		err = l.whole.Errorf(path, "found %s; expected a %s that the site %s has", yamlfile.Quote(name), kind, site)
	case len(homes) == 1:
		return homes[0], local, nil
	case len(homes) == 0:
		err = l.whole.Errorf(path, "found %s; expected a %s that one of the sites has", yamlfile.Quote(name), kind)
	default:
		err = l.whole.Errorf(path, "found %s, which %d sites have; expected its site too, as in %s",
			yamlfile.Quote(name), len(homes), Qualify(homes[0], name))
	}
	return "", "", err
}

// named returns the site that is given or in the name, if there is one.
func (l *Layout) named(path, name, given string) (site, local string, err error) {
	site, local = SplitSite(name)
	switch {
	case site == "":
	case l.Site(site) == nil:
		err = l.whole.Errorf(path, "found %s; expected the site %s", yamlfile.Quote(name), alternatives(l.names()))
	case given != "" && given != site:
		err = l.whole.Errorf(path, "found %s; expected the step's own site, %s", yamlfile.Quote(name), given)
	}
	return cmp.Or(site, given), local, err
}

func (l *Layout) names() []string {
	names := make([]string, len(l.Sites))
	for i, site := range l.Sites {
		names[i] = site.site
	}
	return names
}
