package dispatch

import (
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/store"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/settings"
)

// publishGroup tells the hub of a group that has just changed. The next sweep makes up for a failure.
func (v *visit) publishGroup(ctx context.Context, name string) {
	ref, err := group.ParseRef(name)
	if err != nil || v.publisher == nil {
		return
	}
	row, found, err := v.look.HubRow(ctx, ref)
	if found {
		err = v.publisher.Group(ctx, row, v.began)
	}
	if err != nil {
		v.log.WarnContext(ctx, "not reported to the hub until the next sweep", "group", name, "error", err)
	}
}

// publishSite tells the hub what a sweep has read. It comes after the groups' own work, which a hub must never hold up.
// complete says that clusters are all that the site has.
func (v *visit) publishSite(ctx context.Context, clusters []string, complete bool) {
	if v.publisher == nil {
		return
	}
	err := v.publisher.Claim(ctx, v.began)
	if err == nil {
		err = v.publishClusters(ctx, clusters, complete)
	}
	if err == nil {
		err = v.publisher.CopyChanges(ctx, v.Store)
	}
	if err == nil {
		return
	}
	// The followers tell of an outage that lasts. Only this site can tell what it is doing wrong.
	if v.log.WarnContext(ctx, "the sweep is not reported to the hub", "error", err); !cloud.Transient(err) {
		v.hubTrouble = cloud.Brief(err)
	}
}

func (v *visit) publishClusters(ctx context.Context, clusters []string, complete bool) error {
	fleet, err := v.look.Fleet(ctx)
	if err != nil {
		return err
	}
	site := store.SiteRow{At: v.began}
	site.Blocks = slices.DeleteFunc(slices.Clone(fleet.Blocks), func(b release.Block) bool { return !b.InForce() })
	reports, inUse := map[string]store.ClusterReport{}, map[release.Channel]bool{}
	for _, cluster := range clusters {
		if v.outOfTime(ctx) {
			complete = false
			break
		}
		reports[cluster] = v.clusterReport(ctx, cluster, site.Blocks)
		for _, row := range reports[cluster].Groups {
			inUse[row.Status.Channel] = row.Status.Channel.Family() != ""
		}
	}
	for _, channel := range slices.SortedFunc(maps.Keys(inUse), release.Channel.Compare) {
		if inUse[channel] {
			site.Releases = append(site.Releases, fleet.History(channel))
		}
	}
	return v.publisher.Site(ctx, site, reports, complete)
}

func (v *visit) clusterReport(ctx context.Context, cluster string, blocks []release.Block) store.ClusterReport {
	refs, err := v.look.Members(ctx, cluster)
	defaults, _ := v.look.Settings(ctx, group.ClusterScope(cluster)) // Members has met any error.
	report := store.ClusterReport{
		Incomplete: err != nil || defaults.Unreadable(settings.Enroll) != "",
		Blocks:     slices.DeleteFunc(slices.Clone(blocks), func(b release.Block) bool { return b.Leader.Cluster != cluster }),
	}
	for _, ref := range slices.DeleteFunc(refs, group.Ref.IsScope) {
		if row, found, err := v.look.HubRow(ctx, ref); err != nil {
			report.Unread = append(report.Unread, ref.Name)
		} else if found {
			report.Groups = append(report.Groups, row)
		}
	}
	return report
}
