package scenario

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Site is one account, with a stack of its own. It also has the scenario's Stack, Images and Parameters, and its own win.
type Site struct {
	Region     string        `key:"region" oneof:"us-east-1|us-east-2|eu-west-1|eu-central-1|ap-southeast-2"`
	Stack      Map[Setting]  `key:"stack"`
	Groups     Map[Group]    `key:"groups" required:"true"`
	Workloads  Map[Workload] `key:"workloads"`
	Images     []Image       `key:"images"`
	Parameters Map[Verbatim] `key:"parameters"`
}

// Qualify gives a group, scope or workload the name that it has beyond its site. The only site of a scenario without sites is "".
func Qualify(site, name string) string {
	if site == "" || name == "" {
		return name
	}
	return site + ":" + name
}

// SplitSite divides "live:prod/web" into its site and the rest. The site is "" if the name has none.
func SplitSite(name string) (site, local string) {
	if site, local, ok := strings.Cut(name, ":"); ok && site != "" {
		return site, local
	}
	return "", name
}

// SiteName returns the name of the site whose part of a scenario this is, or "".
func (s *Scenario) SiteName() string { return s.site }

// StartingGroup finds a group that exists at the start, by the name that a report gives it.
func (s *Scenario) StartingGroup(name string) (Group, bool) {
	siteName, local := SplitSite(name)
	if site, ok := s.Sites.Get(siteName); ok {
		return site.Groups.Get(local)
	}
	return s.Groups.Get(name)
}

// Layout is a scenario taken apart by site.
type Layout struct {
	// Sites has each site's part, as a scenario without sites: its own groups, and the steps and expectations that concern it.
	// Names there are local, except in a When that watches another site. A scenario without sites is its own only part.
	Sites []*Scenario
	// Steps are the scenario's, in order.
	Steps []Placed

	whole *Scenario
	homes map[thing][]string // the sites that have it
}

// Layout works out which sites each step and expectation concerns. A fault is an *Error.
func (s *Scenario) Layout() (*Layout, error) {
	l := &Layout{whole: s, homes: map[thing][]string{}}
	if len(s.Sites) == 0 {
		l.Sites = []*Scenario{s}
	}
	for name, site := range s.Sites.All() {
		l.addSite(name, site)
	}
	// A step may name a group that a later one creates.
	for _, step := range s.Steps {
		if step.CreateGroup == nil {
			continue
		}
		step.When = nil
		if placed, err := l.place("", step); err == nil {
			l.addGroup(placed.Sites[0], placed.CreateGroup.Name)
		}
	}
	for i, step := range s.Steps {
		placed, err := l.place(index("steps", i), step)
		if err != nil {
			return nil, err
		}
		l.Steps = append(l.Steps, placed)
	}
	if len(s.Sites) == 0 {
		return l, nil
	}
	if err := l.shareSteps(); err != nil {
		return nil, err
	}
	return l, l.shareExpectations()
}

// Site returns the part of the site of that name, or nil.
func (l *Layout) Site(name string) *Scenario {
	if at := slices.IndexFunc(l.Sites, func(site *Scenario) bool { return site.site == name }); at >= 0 {
		return l.Sites[at]
	}
	return nil
}

func (l *Layout) addSite(name string, site Site) {
	part := *l.whole
	part.site, part.Sites, part.Steps, part.Expect = name, nil, nil, nil
	part.Groups, part.Workloads, part.Images = site.Groups, site.Workloads, slices.Concat(part.Images, site.Images)
	part.Stack, part.Parameters = over(part.Stack, site.Stack), over(part.Parameters, site.Parameters)
	l.Sites = append(l.Sites, &part)
	for group := range site.Groups.All() {
		l.addGroup(name, group)
	}
	for workload := range site.Workloads.All() {
		l.add(name, thing{aWorkload, workload})
	}
}

func (l *Layout) addGroup(site, name string) {
	cluster, _ := Split(name)
	l.add(site, thing{aGroup, name})
	l.add(site, thing{aCluster, cluster})
}

func (l *Layout) add(site string, t thing) {
	if !slices.Contains(l.homes[t], site) {
		l.homes[t] = append(l.homes[t], site)
	}
}

// over returns the shared entries that a site does not replace, and then its own.
func over[T any](shared, own Map[T]) Map[T] {
	replaced := map[string]bool{}
	for key := range own.All() {
		replaced[key] = true
	}
	return append(slices.DeleteFunc(slices.Clone(shared), func(e Entry[T]) bool { return replaced[e.Key] }), own...)
}

func (l *Layout) shareSteps() error {
	count := 0
	for _, placed := range l.Steps {
		count += len(placed.Sites)
		if count > MaxSteps {
			return l.whole.Errorf("steps", "found over %d steps, each counted at every site that it reaches; expected fewer", MaxSteps)
		}
		for _, name := range placed.Sites {
			site, step := l.Site(name), placed.Step
			if step.When != nil {
				own(&step.When).Group = site.local(placed.When.Group)
			}
			site.Steps = append(site.Steps, step)
		}
	}
	return nil
}

// local takes the site's own name off a name, if it has it.
func (s *Scenario) local(name string) string { return strings.TrimPrefix(name, s.site+":") }

func (l *Layout) shareExpectations() error {
	for name, want := range l.whole.Expect.All() {
		home, group, err := l.find(yamlfile.Join("expect", name), aGroup, name, "")
		if err != nil {
			return err
		}
		site := l.Site(home)
		site.Expect = append(site.Expect, Entry[Expect]{group, site.localExpect(want)})
	}
	return nil
}

// localExpect lets an expectation name a workload as the report does.
func (s *Scenario) localExpect(e Expect) Expect {
	e.Ready, e.LowestReady, e.Dropped = localKeys(s, e.Ready), localKeys(s, e.LowestReady), localKeys(s, e.Dropped)
	e.NoticeText, e.AnyOf = slices.Clone(e.NoticeText), slices.Clone(e.AnyOf)
	for i, text := range e.NoticeText {
		e.NoticeText[i].BeforeLossOf = s.local(text.BeforeLossOf)
	}
	for i, choice := range e.AnyOf {
		e.AnyOf[i] = s.localExpect(choice)
	}
	return e
}

func localKeys[T any](s *Scenario, m Map[T]) Map[T] {
	m = slices.Clone(m)
	for i, entry := range m {
		m[i].Key = s.local(entry.Key)
	}
	return m
}

// siteName is what the stack's parameter Site accepts.
var siteName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,62}$`)

// checkSites comes before the Layout, which takes the sites for granted.
func (s *Scenario) checkSites() error {
	switch {
	case len(s.Sites) == 0 && s.lines["groups"] == 0:
		return s.Errorf("", `expected the key "groups"`)
	case len(s.Sites) > MaxSites:
		return s.Errorf("sites", "found %d sites; expected at most %d", len(s.Sites), MaxSites)
	case len(s.Sites) > 0 && len(s.Groups) > 0:
		return s.Errorf("groups", `found groups beside "sites"; expected each under its site`)
	case len(s.Sites) > 0 && len(s.Workloads) > 0:
		return s.Errorf("workloads", `found workloads beside "sites"; expected each under its site`)
	case len(s.Steps) > MaxSteps:
		return s.Errorf("steps", "found %d steps; expected at most %d", len(s.Steps), MaxSteps)
	}
	for name, site := range s.Sites.All() {
		switch path := yamlfile.Join("sites", name); {
		case !siteName.MatchString(name):
			return s.Errorf(path, "found %s; expected up to 63 letters, digits, dots, dashes and underscores, such as prod-eu", yamlfile.Quote(name))
		case len(site.Groups) == 0:
			return s.Errorf(yamlfile.Join(path, "groups"), noGroups)
		}
	}
	return nil
}
