package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// rollback is the output of rollback.
type rollback struct {
	Release string      `json:"release"`
	Groups  []goingBack `json:"groups"`
	// Stranded run the release, and have no known earlier one.
	Stranded []group.Ref `json:"stranded"`
	// Siblings are the other releases or images of the same build, which some group runs.
	Siblings []string  `json:"siblings,omitempty"`
	Written  []written `json:"written"`
	// Sites are the others that run the build. SitesUnknown says why there may be more.
	Sites        []siteToRollBack `json:"sites,omitempty"`
	SitesUnknown string           `json:"sitesUnknown,omitempty"`
	Undo         string           `json:"undo"`

	// build is that of the release. For an image's id, it is known only if a group has that image.
	build string
	// remedies have, for each stranded group, the setting that chooses what it runs.
	remedies map[group.Ref]string
}

// goingBack is a group, and the release that it goes back to.
type goingBack struct {
	Group   group.Ref `json:"group"`
	From    string    `json:"from"`
	Release string    `json:"release"`
	Held    string    `json:"held,omitempty"` // why the group will not move yet
}

func (a *app) rollbackCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "rollback RELEASE|BUILD|IMAGE",
		Short: "Take every group off a release, a build or an image, and keep it from the others",
		Long: `Add a release, a build or an AMI's id to the fleet's setting rollback. Each group that runs it, or is
updating to it, goes back to what it ran before, and skips min-age, after, alarms, window and
freeze. No group takes it again, and groups on latest take the next good build by themselves.
A build stands for its releases for every Kubernetes version and AMI type, and for an image's
copies. The exit status is 1 if a group has no known earlier release.`,
		Example: `  nodetend rollback 20260304
  nodetend rollback golden-20260302`,
		Args:              between(1, 1),
		ValidArgsFunction: a.completeBuilds,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := oneBuild(args[0])
			if err != nil {
				return err
			}
			return a.rollback(cmd.Context(), name, yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) rollback(ctx context.Context, name string, yes bool) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	groups, unread, err := a.readReleaseGroups(ctx, acct)
	if err != nil {
		return err
	}
	view := acct.NewView()
	r := planRollback(name, groups, func(s plan.Snapshot) string {
		earlier, err := view.PreviewRollback(ctx, s, name)
		if err != nil {
			// The rollback must not wait for a read that only improves its forecast.
			a.err.Say(terminal.Warning, "%v may go further back than is shown: %v.", s.Ref, account.Explain(err))
			live, _ := s.Subject()
			return review.WayBack(&s.State, s.Settings, live.Nodegroup, name).Last()
		}
		return earlier
	})
	a.printRollback(r)
	if err := a.confirm(yes, fmt.Sprintf("Roll %s back, for %s?", name, phrase.Count(len(r.Groups), "group"))); err != nil {
		return err
	}
	// The list is read only now, so that what was added while the question stood is kept.
	listed, err := ownList(ctx, acct, group.Fleet, settings.Rollback)
	if err != nil {
		return err
	}
	if r.Written, err = a.addTo(ctx, acct, listed, name); err != nil {
		return err
	}
	rest := slices.DeleteFunc(slices.Clone(listed.names), func(other string) bool { return release.Means(other, name) })
	r.Undo = fmt.Sprintf("nodetend set %v %s=%s", group.Fleet, settings.Rollback, settings.JoinBuilds(rest))
	// This site's rollback does not wait for the hub, or fail with it.
	if r.Sites, err = sitesToRollBack(ctx, acct, r.build); err != nil {
		r.SitesUnknown = account.Explain(err).Error()
	}
	a.show(r, func() { a.printAfterRollback(r) })
	if unread == nil && len(r.Stranded) > 0 {
		return errFailed
	}
	return unread
}

func planRollback(name string, groups []plan.Snapshot, earlierOf func(plan.Snapshot) string) rollback {
	r := rollback{Release: name, Groups: []goingBack{}, Stranded: []group.Ref{}, remedies: map[group.Ref]string{}}
	r.build = release.BuildOf(name)
	var others []string
	for _, s := range groups {
		live, _ := s.Subject()
		if had := releaseHad(s, name); had != "" {
			r.build = release.BuildOf(had)
		}
		bad := meant(name, append(review.Unlabelled(&s.State), live.Nodegroup.Release))
		if bad == "" {
			others = append(others, live.Nodegroup.Release)
			continue
		}
		if earlier := earlierOf(s); earlier != "" {
			held := cmp.Or(heldBack(s.Settings), s.Settings.UpdatesStopped())
			r.Groups = append(r.Groups, goingBack{s.Ref, release.Label(bad), release.Label(earlier), held})
			continue
		}
		r.Stranded, r.remedies[s.Ref] = append(r.Stranded, s.Ref), "release=RELEASE"
		if s.Settings.Image != "" || !release.ChannelOf(live.Nodegroup).Publishes() {
			r.remedies[s.Ref] = "image=AMI"
		}
	}
	for _, other := range others {
		if release.Means(r.build, other) {
			r.Siblings = append(r.Siblings, release.Label(other))
		}
	}
	slices.SortFunc(r.Groups, func(a, b goingBack) int { return a.Group.Compare(b.Group) })
	slices.SortFunc(r.Stranded, group.Ref.Compare)
	slices.Sort(r.Siblings)
	r.Siblings = slices.Compact(r.Siblings)
	return r
}

func (a *app) printRollback(r rollback) {
	out := a.talk()
	if len(r.Groups)+len(r.Stranded) == 0 {
		out.Say(terminal.Normal, "No enrolled group runs %s, so this only keeps groups from taking it.", r.Release)
	} else {
		rows := []terminal.Row{terminal.Header("GROUP", "LEAVES", "GOES BACK TO")}
		for _, g := range r.Groups {
			to := terminal.Normal.Text(g.Release)
			if g.Held != "" {
				to = terminal.Warning.Textf("%s, but not while %s", g.Release, g.Held)
			}
			rows = append(rows, terminal.Row{terminal.Strong.Text(g.Group.String()), terminal.Normal.Text(g.From), to})
		}
		for _, ref := range r.Stranded {
			rows = append(rows, terminal.Row{terminal.Strong.Text(ref.String()), terminal.Quiet.Text(none),
				terminal.Bad.Textf("no earlier release is known; choose one with nodetend set %v %s", ref, r.remedies[ref])})
		}
		out.Table(rows...)
	}
	if len(r.Siblings) > 0 {
		out.Say(terminal.Warning, "Other groups run the same build as %s. This leaves them alone; nodetend rollback %s covers them too.",
			phrase.List(r.Siblings), release.Typed(r.build))
	}
	out.Blank()
}

func (a *app) printAfterRollback(r rollback) {
	if len(r.Written) == 0 {
		a.out.Say(terminal.Normal, "The fleet's rollback lists it already.")
	}
	a.out.Blank()
	if len(r.Groups) > 0 {
		a.out.Say(terminal.Normal, "nodetend watch follows the groups. Those on latest take the next good build by themselves.")
	}
	a.out.Table(terminal.Row{terminal.Quiet.Text("To undo this"), terminal.Normal.Text(r.Undo)})
	for _, site := range r.Sites {
		a.out.Blank()
		a.out.Say(terminal.Warning, "The site %s has this build too, in %s. In its account, %s, run:",
			site.Site, names(site.Groups), site.Account)
		a.out.Say(terminal.Strong, "%s", site.Command)
	}
	if r.SitesUnknown != "" {
		a.out.Blank()
		a.out.Say(terminal.Warning, "Other sites may run it too. The hub could not be read in full: %s.", phrase.Clause(r.SitesUnknown))
	}
}
