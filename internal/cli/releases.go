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
	Release     string          `json:"release"`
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
		Long: `Show the releases of each AMI type and Kubernetes version in the fleet, from the newest
back to the oldest that a group runs.`,
		Args:              between(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.releases(cmd.Context(), sites) },
	}
	sites.add(cmd)
	return cmd
}

// readReleaseGroups reads the fleet's groups whose releases AWS publishes. unread is as for eachGroup.
func (a *app) readReleaseGroups(ctx context.Context, acct *account.Account) (groups []plan.Snapshot, unread, err error) {
	unread, err = eachGroup(ctx, acct, group.Fleet, nil, func(_ *observe.View, s plan.Snapshot) error {
		if live, _ := s.Subject(); release.ChannelOf(live.Nodegroup).Publishes() {
			groups = append(groups, s)
		}
		return nil
	}, a.leftOut)
	return groups, unread, err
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
	channels := map[release.Channel][]status.Group{}
	for _, g := range f.groups {
		if g.Channel.Publishes() {
			channels[g.Channel] = append(channels[g.Channel], g)
		}
	}
	list := []fleetRelease{}
	for _, channel := range slices.SortedFunc(maps.Keys(channels), release.Channel.Compare) {
		list = append(list, releasesOf(f, channel, channels[channel])...)
	}
	a.show(list, func() { a.printReleases(list, f.now) })
	return unread
}

// releasesOf lists a channel's releases, newest first.
func releasesOf(f fleet, channel release.Channel, groups []status.Group) []fleetRelease {
	family, history := channel.Family(), f.releases[channel]
	recommended := history.Recommended().Name
	found := map[string]*fleetRelease{}
	entry := func(name string) *fleetRelease {
		if found[name] == nil {
			found[name] = &fleetRelease{Channel: channel, Release: name, Recommended: name == recommended}
		}
		return found[name]
	}
	for _, g := range groups {
		running := entry(g.Running)
		running.RunBy = append(running.RunBy, g.Group)
		if u := g.Update; u != nil && !g.Undoing && u.Kubernetes == "" && family.Spells(u.To) && u.To != g.Running {
			entry(u.To).UpdatingTo = append(entry(u.To).UpdatingTo, g.Group)
		}
	}
	oldest := slices.MinFunc(slices.Collect(maps.Keys(found)), family.Compare)
	for _, known := range history.Releases {
		if family.Compare(known.Name, oldest) >= 0 || known.Name == recommended {
			entry(known.Name).Published, entry(known.Name).Withdrawn = known.Published, known.Withdrawn
		}
	}

	var list []fleetRelease
	for _, r := range found {
		r.DeniedIn = deniedIn(r.Release, groups)
		r.Blocks = withoutRepeats(blocksOn(f.blocks, r.Release))
		list = append(list, *r)
	}
	slices.SortFunc(list, func(a, b fleetRelease) int {
		return cmp.Or(family.Compare(b.Release, a.Release), cmp.Compare(a.Release, b.Release))
	})
	return list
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

// blocksOn returns the blocks in force on a build, or on a release's.
func blocksOn(blocks []release.Block, name string) []release.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(b release.Block) bool { return !b.InForce() || b.Build != release.BuildOf(name) })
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
	return cells
}

func (a *app) printReleases(list []fleetRelease, now time.Time) {
	if len(list) == 0 {
		a.out.Say(terminal.Normal, "No enrolled group runs an AMI that AWS publishes.")
	}
	var rows []terminal.Row
	for i, r := range list {
		if i == 0 || r.Channel != list[i-1].Channel {
			if i > 0 {
				rows = append(rows, terminal.Row{{}})
			}
			rows = append(rows, terminal.Row{terminal.Strong.Text(fmt.Sprintf("%s, Kubernetes %s", r.AMIType, r.Kubernetes))},
				terminal.Header("  RELEASE", "AGE", "AWS", "FLEET"))
		}
		old, standing := none, terminal.Quiet.Text(none)
		if !r.Published.IsZero() {
			old = age(now, r.Published)
		}
		if r.Recommended {
			standing = terminal.Good.Text("recommended")
		} else if r.Withdrawn {
			standing = terminal.Bad.Text("withdrawn")
		}
		lead := terminal.Row{terminal.Normal.Text("  " + r.Release), terminal.Normal.Text(old), standing}
		for _, remark := range r.remarks() {
			rows, lead = append(rows, append(lead, remark)), make(terminal.Row, len(lead))
		}
	}
	a.out.Table(rows...)
}

func blockCause(b release.Block) string {
	if b.Alarm == "" {
		return "pods were not Ready on " + phrase.Clock(b.Fired)
	}
	return fmt.Sprintf("alarm %s fired on %s", phrase.Quote(b.Alarm), phrase.Clock(b.Fired))
}
