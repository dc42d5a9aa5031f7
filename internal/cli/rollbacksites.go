package cli

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/status"
)

// siteToRollBack is another site whose groups have a build, and the command that takes them off it.
type siteToRollBack struct {
	Site    string      `json:"site"`
	Account string      `json:"account"`
	Groups  []group.Ref `json:"groups"`
	Command string      `json:"command"`
}

// sitesToRollBack goes by the build, since an image has another id in each Region. With an error, it still gives what it could read.
func sitesToRollBack(ctx context.Context, acct *account.Account, build string) (list []siteToRollBack, err error) {
	if acct.Hub == nil {
		return nil, nil
	}
	sites, err := acct.Hub.Sites(ctx)
	sites = slices.DeleteFunc(sites, func(site hub.Site) bool { return site.Name == acct.Site })
	for _, site := range sites {
		err = cmp.Or(err, site.Unreadable)
		groups := groupsToRollBack(site, build)
		if len(groups) == 0 {
			continue
		}
		command := "nodetend rollback " + release.Typed(build)
		// A site's stack goes by the ARN of its state machine.
		if stack, invalid := arn.Parse(site.Stack); invalid == nil {
			command += " --region " + stack.Region
		}
		list = append(list, siteToRollBack{site.Name, site.Account, groups, command})
	}
	return list, err
}

// groupsToRollBack are those that run a build or are updating to it, and whose own site has not rolled it back.
func groupsToRollBack(site hub.Site, build string) (refs []group.Ref) {
	for _, cluster := range site.Clusters {
		for _, row := range cluster.Groups {
			g := row.Status
			bad := meant(build, []string{g.Release(), g.UpdatingTo()})
			if bad != "" && !rollsBack(g, bad) {
				refs = append(refs, g.Group)
			}
		}
	}
	slices.SortFunc(refs, group.Ref.Compare)
	return refs
}

func rollsBack(g status.Group, name string) bool {
	for parameter, listed := range g.Deny {
		if path.Base(parameter) == string(settings.Rollback) && release.Lists(listed, name) {
			return true
		}
	}
	return false
}
