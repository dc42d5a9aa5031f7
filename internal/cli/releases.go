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
	"github.com/nodetend/nodetend/internal/cli/page"
	"github.com/nodetend/nodetend/internal/cloud/store"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules"
	"github.com/nodetend/nodetend/internal/settings"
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
	return &cobra.Command{
		Use:   "releases",
		Short: "Show each release: its age, who runs it, and who blocked it",
		Long: `Show the releases of each AMI type and Kubernetes version in the fleet, from the newest
back to the oldest that a group runs.`,
		Args:              between(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.releases(cmd.Context()) },
	}
}

// readChannels reads the fleet's groups, by the channel that each takes its releases from.
// unread is as for eachGroup.
func (a *app) readChannels(ctx context.Context, acct *account.Account) (channels map[release.Channel][]rules.Snapshot, unread, err error) {
	channels = map[release.Channel][]rules.Snapshot{}
	unread, err = eachGroup(ctx, acct, group.Fleet, nil, func(_ *observe.Look, s rules.Snapshot) error {
		live, _ := account.Subject(s)
		if channel := release.ChannelOf(live.Nodegroup); channel.Family() != "" {
			channels[channel] = append(channels[channel], s)
		}
		return nil
	}, func(ref group.Ref, why string) { a.err.Say(page.Bad, "%v is left out. %s", ref, why) })
	return channels, unread, err
}

func (a *app) releases(ctx context.Context) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	channels, unread, err := a.readChannels(ctx, acct)
	if err != nil {
		return err
	}
	fleet, err := acct.Look().Fleet(ctx)
	if err != nil {
		return err
	}
	list := []fleetRelease{}
	for _, channel := range slices.SortedFunc(maps.Keys(channels), func(a, b release.Channel) int { return cmp.Compare(a.String(), b.String()) }) {
		pointer, err := acct.Recommended(ctx, channel)
		if err != nil {
			return err
		}
		list = append(list, releasesOf(fleet, channel, pointer, channels[channel])...)
	}
	a.show(list, func() { a.printReleases(list, acct.Now()) })
	return unread
}

// releasesOf lists a channel's releases, newest first. pointer may be newer than the last poll.
func releasesOf(fleet store.Fleet, channel release.Channel, pointer release.Release, groups []rules.Snapshot) []fleetRelease {
	family, history := channel.Family(), fleet.History(channel)
	if pointer.Name != "" {
		history = history.Pointing(pointer)
	}
	found := map[string]*fleetRelease{}
	entry := func(name string) *fleetRelease {
		if found[name] == nil {
			found[name] = &fleetRelease{Channel: channel, Release: name, Recommended: name == pointer.Name}
		}
		return found[name]
	}
	for _, s := range groups {
		live, _ := account.Subject(s)
		running := entry(live.Nodegroup.Release)
		running.RunBy = append(running.RunBy, s.Ref)
		if op := s.State.Update(); op != nil && op.Failure == nil && op.Change.Release != "" && op.Change.Release != running.Release {
			coming := entry(op.Change.Release)
			coming.UpdatingTo = append(coming.UpdatingTo, s.Ref)
		}
	}
	oldest := slices.MinFunc(slices.Collect(maps.Keys(found)), family.Compare)
	for _, known := range history.Releases {
		if family.Compare(known.Name, oldest) >= 0 || known.Name == pointer.Name {
			entry(known.Name).Published, entry(known.Name).Withdrawn = known.Published, known.Withdrawn
		}
	}

	var list []fleetRelease
	for _, r := range found {
		r.DeniedIn = deniedIn(r.Release, groups)
		r.Blocks = blocksOn(fleet.Blocks, r.Release)
		list = append(list, *r)
	}
	slices.SortFunc(list, func(a, b fleetRelease) int {
		return cmp.Or(family.Compare(b.Release, a.Release), cmp.Compare(a.Release, b.Release))
	})
	return list
}

// deniedIn names the parameters that keep a release from any of the groups.
func deniedIn(name string, groups []rules.Snapshot) []string {
	var parameters []string
	for _, s := range groups {
		for _, p := range s.Settings.Sources(settings.Deny) {
			if slices.Contains(denied(p), name) {
				parameters = append(parameters, p.Name)
			}
		}
	}
	slices.Sort(parameters)
	return slices.Compact(parameters)
}

// blocksOn returns the blocks in force on a release's build. A release's text does not
// tell its family, so that is the one by which the block's own build was read.
func blocksOn(blocks []release.Block, name string) []release.Block {
	families := []release.Family{release.AmazonLinux, release.Bottlerocket, release.Windows}
	return slices.DeleteFunc(slices.Clone(blocks), func(b release.Block) bool {
		return !b.InForce() || !slices.ContainsFunc(families,
			func(f release.Family) bool { return f.Build(b.Release) == b.Build && f.Build(name) == b.Build })
	})
}

func (r fleetRelease) remarks() (cells []page.Cell) {
	if len(r.RunBy) > 0 {
		cells = append(cells, page.Normal.Text("run by "+names(r.RunBy)))
	}
	if len(r.UpdatingTo) > 0 {
		cells = append(cells, page.Busy.Text("coming to "+names(r.UpdatingTo)))
	}
	for _, b := range r.Blocks {
		cells = append(cells, page.Bad.Textf("blocked by %v: its %s", b.Leader, blockCause(b)))
	}
	if len(r.DeniedIn) > 0 {
		cells = append(cells, page.Bad.Text("denied in "+prose.List(r.DeniedIn)))
	}
	if len(cells) == 0 {
		cells = append(cells, page.Quiet.Text("run by no group"))
	}
	return cells
}

func (a *app) printReleases(list []fleetRelease, now time.Time) {
	if len(list) == 0 {
		a.out.Say(page.Normal, "No enrolled group runs an AMI that AWS publishes.")
	}
	var rows []page.Row
	for i, r := range list {
		if i == 0 || r.Channel != list[i-1].Channel {
			if i > 0 {
				rows = append(rows, page.Row{{}})
			}
			rows = append(rows, page.Row{page.Strong.Text(fmt.Sprintf("%s, Kubernetes %s", r.AMIType, r.Kubernetes))},
				page.Header("  RELEASE", "AGE", "AWS", "FLEET"))
		}
		old, standing := none, page.Quiet.Text(none)
		if !r.Published.IsZero() {
			old = age(now, r.Published)
		}
		if r.Recommended {
			standing = page.Good.Text("recommended")
		} else if r.Withdrawn {
			standing = page.Bad.Text("withdrawn")
		}
		lead := page.Row{page.Normal.Text("  " + r.Release), page.Normal.Text(old), standing}
		for _, remark := range r.remarks() {
			rows, lead = append(rows, append(lead, remark)), make(page.Row, len(lead))
		}
	}
	a.out.Table(rows...)
}

func blockCause(b release.Block) string {
	if b.Alarm == "" {
		return "pods were not Ready on " + prose.Clock(b.Fired)
	}
	return fmt.Sprintf("alarm %s fired on %s", prose.Quote(b.Alarm), prose.Clock(b.Fired))
}
