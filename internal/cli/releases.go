package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// fleetRelease is one release of one channel in the output of releases.
type fleetRelease struct {
	release.Channel
	// Site is set with --all-sites for an own image, and Build for any that could be described.
	Site        string          `json:"site,omitempty"`
	Release     string          `json:"release"`
	Build       string          `json:"build,omitempty"`
	Published   time.Time       `json:"published,omitzero"`
	Recommended bool            `json:"recommended"`
	Withdrawn   bool            `json:"withdrawn"`
	RunBy       []group.Ref     `json:"runBy,omitempty"`
	UpdatingTo  []group.Ref     `json:"updating,omitempty"`
	DeniedIn    []string        `json:"deniedIn,omitempty"`
	Blocks      []release.Block `json:"blocks,omitempty"`
}

func (a *app) releasesCommand() *cobra.Command {
	var sites sitesFlags
	cmd := &cobra.Command{
		Use:   "releases",
		Short: "Show each release: its age, who runs it, and who blocked it",
		Long: `Show the releases of each AMI type or image-source and Kubernetes version in the fleet, from
the newest back to the oldest that a group runs.`,
		Args:              between(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.releases(cmd.Context(), sites) },
	}
	sites.add(cmd)
	return cmd
}

// readReleaseGroups reads the fleet's groups that run a release or a known image. unread is as for eachGroup.
func (a *app) readReleaseGroups(ctx context.Context, acct *account.Account) (groups []plan.Snapshot, unread, err error) {
	unread, err = eachGroup(ctx, acct, group.Fleet, nil, func(_ *observe.View, s plan.Snapshot) error {
		if live, _ := s.Subject(); hasReleases(release.ChannelOf(live.Nodegroup), live.Nodegroup.Release) {
			groups = append(groups, s)
		}
		return nil
	}, a.leftOut)
	return groups, unread, err
}

func hasReleases(channel release.Channel, running string) bool {
	return channel.Family() != "" && running != ""
}

func (a *app) leftOut(ref group.Ref, why string) {
	a.err.Say(terminal.Bad, "%v is left out. %s", ref, why)
}

func (a *app) readReleases(ctx context.Context, sites sitesFlags) (f fleet, unread, err error) {
	if sites.wanted() {
		f, err = a.readSites(ctx, sites, nil)
		return f, f.unread, err
	}
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return f, nil, err
	}
	snapshots, unread, err := a.readReleaseGroups(ctx, acct)
	if err != nil {
		return f, nil, err
	}
	var groups []status.Group
	for _, s := range snapshots {
		groups = append(groups, status.Of(s, plan.Action{}))
	}
	f, err = localFleet(ctx, acct, groups)
	return f, unread, err
}

func (a *app) releases(ctx context.Context, sites sitesFlags) error {
	f, unread, err := a.readReleases(ctx, sites)
	if err != nil {
		return err
	}
	groups := map[series][]status.Group{}
	for _, g := range f.groups {
		if hasReleases(g.Channel, g.Running) {
			key := seriesOf(g.Channel, g.Group.Site)
			groups[key] = append(groups[key], g)
		}
	}
	list := []fleetRelease{}
	order := func(a, b series) int { return cmp.Or(a.Compare(b.Channel), cmp.Compare(a.site, b.site)) }
	for _, key := range slices.SortedFunc(maps.Keys(groups), order) {
		list = append(list, releasesOf(f, key, groups[key])...)
	}
	a.show(list, func() { a.printReleases(list, f.now) })
	return unread
}

// releasesOf lists the releases of a series, newest first.
func releasesOf(f fleet, key series, groups []status.Group) (list []fleetRelease) {
	history := f.releases[key]
	for _, name := range worthListing(key.Family(), history, groups) {
		r := fleetRelease{
			Channel: key.Channel, Site: key.site, Release: release.Label(name), Build: status.OwnImageOf(name).Build,
			Published: status.OwnImageOf(name).Created, Recommended: release.Same(name, history.Recommended().Name),
			DeniedIn: deniedIn(name, groups), Blocks: labelled(withoutRepeats(blocksOn(f.blocks, name))),
		}
		if i := slices.IndexFunc(history.Releases, func(known release.Release) bool { return release.Same(known.Name, name) }); i >= 0 {
			r.Published, r.Withdrawn = history.Releases[i].Published, history.Releases[i].Withdrawn
		}
		for _, g := range groups {
			if release.Same(g.Running, name) {
				r.RunBy = append(r.RunBy, g.Group)
			} else if release.Same(comingTo(g), name) {
				r.UpdatingTo = append(r.UpdatingTo, g.Group)
			}
		}
		list = append(list, r)
	}
	return list
}

// worthListing are the releases from the newest back to the oldest that one of the groups has.
func worthListing(family release.Family, history release.History, groups []status.Group) []string {
	// Of an image's names, the longest has all that is known of it.
	byLabel := map[string]string{}
	add := func(name string) { byLabel[release.Label(name)] = max(byLabel[release.Label(name)], name) }
	for _, g := range groups {
		add(g.Release())
		add(cmp.Or(comingTo(g), g.Release()))
	}
	oldest := slices.MinFunc(slices.Collect(maps.Values(byLabel)), family.Compare)
	for _, known := range history.Releases {
		if family.Compare(known.Name, oldest) >= 0 || known.Name == history.Recommended().Name {
			add(known.Name)
		}
	}
	return slices.SortedFunc(maps.Values(byLabel), func(a, b string) int { return cmp.Or(family.Compare(b, a), cmp.Compare(a, b)) })
}

// comingTo is the release of its own channel that a group is being updated to, or "".
func comingTo(g status.Group) string {
	if to := g.UpdatingTo(); g.Channel.Family().Spells(to) && g.Update.Kubernetes == "" {
		return to
	}
	return ""
}

// deniedIn names the parameters that keep a release from any of the groups.
func deniedIn(name string, groups []status.Group) []string {
	var parameters []string
	for _, g := range groups {
		for parameter, denied := range g.Deny {
			if g.Group.Site != "" {
				parameter = g.Group.Site + ":" + parameter
			}
			if release.Lists(denied, name) {
				parameters = append(parameters, parameter)
			}
		}
	}
	slices.Sort(parameters)
	return slices.Compact(parameters)
}

// blocksOn returns the blocks in force on a build, or on a release's. An image's bare id gets its build from a block on that image.
func blocksOn(blocks []release.Block, name string) []release.Block {
	builds := []string{release.BuildOf(name), release.Label(name)}
	for _, b := range blocks {
		if release.Same(b.Release, name) {
			builds = append(builds, b.Build)
		}
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b release.Block) bool { return !b.InForce() || !slices.Contains(builds, b.Build) })
}

// labelled returns blocks as they are shown.
func labelled(blocks []release.Block) []release.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		blocks[i].Release = release.Label(blocks[i].Release)
	}
	return blocks
}

// withoutRepeats leaves out a group's plain block where it has one that also halts.
func withoutRepeats(blocks []release.Block) []release.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(b release.Block) bool {
		return !b.Halting() && slices.ContainsFunc(blocks, func(other release.Block) bool { return other.Leader == b.Leader && other.Halting() })
	})
}

func (r fleetRelease) remarks() (cells []terminal.Cell) {
	if len(r.RunBy) > 0 {
		cells = append(cells, terminal.Normal.Text("run by "+names(r.RunBy)))
	}
	if len(r.UpdatingTo) > 0 {
		cells = append(cells, terminal.Busy.Text("coming to "+names(r.UpdatingTo)))
	}
	for _, b := range r.Blocks {
		var reach string
		if b.Halting() {
			reach = ", which halts " + b.Halts.Describe()
		}
		cells = append(cells, terminal.Bad.Textf("blocked by %v: its %s%s", b.Leader, blockCause(b), reach))
	}
	if len(r.DeniedIn) > 0 {
		cells = append(cells, terminal.Bad.Text("denied in "+phrase.List(r.DeniedIn)))
	}
	if len(cells) == 0 {
		cells = append(cells, terminal.Quiet.Text("run by no group"))
	}
	if r.Build != "" {
		cells = slices.Insert(cells, 0, terminal.Strong.Text("build "+r.Build))
	}
	return cells
}

func (a *app) printReleases(list []fleetRelease, now time.Time) {
	if len(list) == 0 {
		a.out.Say(terminal.Normal, "No enrolled group runs a release or an image that nodetend knows.")
	}
	var rows []terminal.Row
	for i, r := range list {
		sameSeries := i > 0 && r.Channel == list[i-1].Channel && r.Site == list[i-1].Site
		if i > 0 && !sameSeries {
			rows = append(rows, terminal.Row{{}})
		}
		if !sameSeries {
			rows = append(rows, r.heading()...)
		}
		old := none
		if !r.Published.IsZero() {
			old = age(now, r.Published)
		}
		lead := terminal.Row{terminal.Normal.Text("  " + r.Release), terminal.Normal.Text(old), r.standing()}
		for _, remark := range r.remarks() {
			rows, lead = append(rows, append(lead, remark)), make(terminal.Row, len(lead))
		}
	}
	a.out.Table(rows...)
}

func (r fleetRelease) heading() []terminal.Row {
	title, header := channelText(r.Channel), terminal.Header("  RELEASE", "AGE", "AWS", "FLEET")
	if r.Family() == release.OwnImages {
		header = terminal.Header("  IMAGE", "AGE", "SOURCE", "FLEET")
	}
	if r.Site != "" {
		title += ", at " + r.Site
	}
	return []terminal.Row{{terminal.Strong.Text(title)}, header}
}

func (r fleetRelease) standing() terminal.Cell {
	switch {
	case r.Recommended && r.Source != "":
		return terminal.Good.Text("newest")
	case r.Recommended:
		return terminal.Good.Text("recommended")
	case r.Withdrawn:
		return terminal.Bad.Text("withdrawn")
	}
	return terminal.Quiet.Text(none)
}

func blockCause(b release.Block) string {
	if b.Alarm == "" {
		return "pods were not Ready on " + phrase.Clock(b.Fired)
	}
	return fmt.Sprintf("alarm %s fired on %s", phrase.Quote(b.Alarm), phrase.Clock(b.Fired))
}
