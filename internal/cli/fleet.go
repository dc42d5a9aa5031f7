package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// fleet is what is known of one site's groups, or of those of all the sites of a hub.
type fleet struct {
	now      time.Time
	groups   []status.Group
	releases map[series]release.History
	blocks   []release.Block
	changes  []notice.Notice
	// unread is why something is left out. It is returned once the rest has been shown.
	unread error
}

// series is one list of releases. AWS's are the same everywhere, but an own image has another id at each site.
type series struct {
	release.Channel
	site string
}

func seriesOf(channel release.Channel, site string) series {
	if channel.Family() != release.OwnImages {
		site = ""
	}
	return series{channel, site}
}

func (f *fleet) historyOf(g status.Group) release.History {
	return f.releases[seriesOf(g.Channel, g.Group.Site)]
}

// localFleet adds to a site's groups what its table and AWS say of their releases.
func localFleet(ctx context.Context, acct *account.Account, groups []status.Group) (fleet, error) {
	stored, err := acct.NewView().Fleet(ctx)
	if err != nil {
		return fleet{}, err
	}
	f := fleet{groups: groups, releases: map[series]release.History{}, blocks: stored.Blocks}
	for _, g := range groups {
		key := seriesOf(g.Channel, "")
		if _, read := f.releases[key]; read || !g.Channel.Publishes() {
			continue
		}
		// This may be newer than the last poll.
		f.releases[key], err = acct.Sources().Read(ctx, stored.History(g.Channel))
		if err != nil {
			return f, err
		}
	}
	f.now = acct.Now()
	return f, nil
}

// sitesFlags make a command read the hub, and nothing else.
type sitesFlags struct {
	all bool
	hub string
}

func (s *sitesFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.all, "all-sites", false, "show every site, as each has reported to the hub")
	cmd.Flags().StringVar(&s.hub, "hub", "", "the `ARN` of the hub's table, where there is no stack to ask; implies --all-sites")
}

func (s sitesFlags) wanted() bool { return s.all || s.hub != "" }

// readSites reads the hub. An argument narrows it to SITE:, a cluster, a group, or SITE: with one of those.
func (a *app) readSites(ctx context.Context, flags sitesFlags, args []string) (fleet, error) {
	acct, only, err := a.openSites(ctx, flags, args)
	if err != nil {
		return fleet{}, err
	}
	return a.readOpenSites(ctx, acct, only, args)
}

func (a *app) openSites(ctx context.Context, flags sitesFlags, args []string) (*account.Account, group.Ref, error) {
	only, err := siteTarget(args)
	if err != nil {
		return nil, only, err
	}
	a.options.Hub = flags.hub
	acct, err := a.open(ctx, nil)
	switch {
	case err != nil || acct.Hub != nil:
	case acct.Stack == nil:
		err = fmt.Errorf("%w, or name the hub with --hub", cmp.Or(acct.NeedRoot(), errors.New("--all-sites needs the stack")))
	default:
		err = fmt.Errorf("the stack %s has no HubTableArn; name the hub with --hub", acct.Stack.Name)
	}
	return acct, only, err
}

func (a *app) readOpenSites(ctx context.Context, acct *account.Account, only group.Ref, args []string) (fleet, error) {
	f, sites, err := sitesUnder(ctx, acct, only)
	for _, site := range sites {
		if age := f.now.Sub(site.At); !site.At.IsZero() && age > condition.ReportLife {
			a.err.Say(terminal.Warning, "The site %s has not reported for %s.", site.Name, phrase.Span(age))
		}
	}
	if err == nil && len(f.groups) == 0 && len(args) > 0 {
		err = account.NotFound("no site has reported %s to the hub", phrase.Quote(args[0]))
	}
	return f, err
}

func sitesUnder(ctx context.Context, acct *account.Account, only group.Ref) (fleet, []hub.Site, error) {
	sites, err := acct.Hub.Sites(ctx)
	if err != nil {
		return fleet{}, nil, err
	}
	f := fleet{now: acct.Now(), groups: []status.Group{}, releases: map[series]release.History{}}
	for _, site := range sites {
		if site.Unreadable != nil {
			f.unread = fmt.Errorf("some of the site %s is left out: %w", site.Name, site.Unreadable)
		}
		f.addSite(site, only.At(site.Name))
	}
	return f, sites, nil
}

func siteTarget(args []string) (group.Ref, error) {
	if len(args) == 0 {
		return group.Fleet, nil
	}
	site, rest, named := strings.Cut(args[0], ":")
	if !named || site == "" {
		return account.ParseTarget(args[0])
	}
	ref, err := account.ParseTarget(cmp.Or(rest, group.Defaults))
	return ref.At(site), err
}

// addSite takes in those of a site's groups that lie under a target, and puts the site's name on them.
func (f *fleet) addSite(site hub.Site, only group.Ref) {
	qualify := func(ref *group.Ref) bool {
		ref.Site = site.Name
		return only.Covers(*ref)
	}
	for _, name := range slices.Sorted(maps.Keys(site.Clusters)) {
		for _, row := range site.Clusters[name].Groups {
			g := row.Status
			g.Reported(row.Stage.At, f.now)
			if qualify(&g.Group) {
				f.groups = append(f.groups, g)
			}
		}
	}
	for _, n := range site.Changes {
		if qualify(&n.Group) && n.Change != nil {
			f.changes = append(f.changes, n)
		}
	}
	for _, block := range site.Blocks {
		block.Leader.Site = site.Name
		if block.Halting() {
			block.Halts.Site = site.Name
		}
		f.blocks = append(f.blocks, block)
	}
	for _, history := range site.Releases {
		key := seriesOf(history.Channel, site.Name)
		f.releases[key] = history.Merged(f.releases[key])
	}
}
