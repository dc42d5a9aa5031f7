package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
)

// The rows of a site that has stopped reporting go after a month. A row that has not changed is renewed after a day,
// a few in each look at its cluster, so that a large site does not write them all at once.
const (
	rowsKept     = 30 * 24 * time.Hour
	renewAfter   = 24 * time.Hour
	mostRenewals = 5
)

// Publisher writes one site's partition of the hub.
type Publisher struct {
	table           Store
	pk, site, stack string
}

// Publisher returns the writer for a site. stack is any text that no other stack in the account has.
func (h *Hub) Publisher(account, site, stack string) *Publisher {
	return &Publisher{table: h.table, pk: account + "/" + site, site: site, stack: stack}
}

// ClusterReport is what a sweep has found in one cluster.
type ClusterReport struct {
	Groups     []GroupRow
	Unread     []string
	Incomplete bool
	Blocks     []release.Block
}

// claim returns the site's row, or an error if another stack is reporting under its name.
func (p *Publisher) claim(ctx context.Context, now time.Time) (SiteRow, error) {
	var last SiteRow
	err := p.table.query(ctx, span{pk: p.pk, prefix: siteKey}, func(i item) error {
		_ = i.decode(&last) // The sweep replaces an item that can't be read.
		return nil
	})
	if err == nil && last.Stack != p.stack && now.Sub(last.At) < stage.ReportLife {
		err = fmt.Errorf("the stack %s is reporting as %s already, so this one needs another Site", last.Stack, p.site)
	}
	return last, err
}

// notNewer is the condition that no later look has written an item.
func notNewer(asOf time.Time) condition {
	return when("attribute_not_exists(asOf) OR asOf <= :asOf", item{":asOf": number(int(asOf.UnixMilli()))})
}

func (p *Publisher) put(ctx context.Context, i item, asOf time.Time) error {
	i["asOf"] = number(int(asOf.UnixMilli()))
	_, err := p.table.put(ctx, i.expiring(asOf.Add(rowsKept)), notNewer(asOf))
	return err
}

func (p *Publisher) groupItem(row GroupRow) item {
	return dataItem(p.pk, groupsPrefix+row.Stage.Group.String(), row)
}

// Group writes one group's row, unless a later look at its cluster has been reported. Its heartbeat would vouch for what it never saw.
func (p *Publisher) Group(ctx context.Context, row GroupRow, asOf time.Time) error {
	if _, err := p.claim(ctx, asOf); err != nil {
		return err
	}
	key := groupsPrefix + row.Stage.Group.Cluster + "/" + heartbeatName
	if stored, err := p.stored(ctx, key); err != nil || stored[key].asOf().After(asOf) {
		return err
	}
	return p.put(ctx, p.groupItem(row), asOf)
}

func (p *Publisher) stored(ctx context.Context, prefix string) (map[string]item, error) {
	stored := map[string]item{}
	return stored, p.table.query(ctx, span{pk: p.pk, prefix: prefix}, func(i item) error {
		stored[i.text("sk")] = i
		return nil
	})
}

// Clusters brings the rows of some clusters up to date with a look that began at a time.
func (p *Publisher) Clusters(ctx context.Context, clusters map[string]ClusterReport, at time.Time) error {
	_, err := p.claim(ctx, at)
	for _, name := range slices.Sorted(maps.Keys(clusters)) {
		if err == nil {
			err = p.cluster(ctx, groupsPrefix+name+"/", clusters[name], at)
		}
	}
	return err
}

func (p *Publisher) cluster(ctx context.Context, prefix string, report ClusterReport, at time.Time) error {
	stored, err := p.stored(ctx, prefix)
	if err != nil {
		return err
	}
	var writes, renewals []item
	for _, row := range report.Groups {
		i := p.groupItem(row)
		if old := stored[i.text("sk")]; old.text("body") != i.text("body") {
			writes = append(writes, i)
		} else if at.Sub(old.asOf()) > renewAfter && len(renewals) < mostRenewals {
			renewals = append(renewals, i)
		}
		delete(stored, i.text("sk"))
	}
	heartbeat := dataItem(p.pk, prefix+heartbeatName, heartbeatOf(report, at, prefix, stored))
	// Rows go before the heartbeat is written, which would vouch for them.
	if err := p.remove(ctx, stored, at); err != nil {
		return err
	}
	for _, i := range slices.Concat(writes, renewals, []item{heartbeat}) {
		if err := p.put(ctx, i, at); err != nil {
			return err
		}
	}
	return nil
}

func (p *Publisher) remove(ctx context.Context, items map[string]item, at time.Time) error {
	for _, sk := range slices.Sorted(maps.Keys(items)) {
		if err := p.table.delete(ctx, p.pk, sk, notNewer(at)); err != nil {
			return err
		}
	}
	return nil
}

// Site writes the site's own row. complete says that the site has no other clusters than these, so any others' rows go.
func (p *Publisher) Site(ctx context.Context, row SiteRow, clusters []string, complete bool) error {
	last, err := p.claim(ctx, row.At)
	if err != nil {
		return err
	}
	row.Stack = p.stack
	if complete {
		row.ClustersHash = group.ShortHash(clusters)
	}
	// Finding the others' rows takes a read of them all, so it is done only when the clusters have changed.
	if complete && row.ClustersHash != last.ClustersHash {
		others, err := p.stored(ctx, groupsPrefix)
		if err != nil {
			return err
		}
		maps.DeleteFunc(others, func(sk string, _ item) bool { return slices.Contains(clusters, strings.Split(sk, "/")[1]) })
		if err := p.remove(ctx, others, row.At); err != nil {
			return err
		}
	}
	own := dataItem(p.pk, siteKey, row)
	own["site"] = text(p.site)
	return p.put(ctx, own, row.At)
}

// heartbeatOf is a cluster's next heartbeat. stored has the items that the sweep did not find, and loses those that are to stay.
func heartbeatOf(cluster ClusterReport, at time.Time, prefix string, stored map[string]item) Heartbeat {
	var last Heartbeat
	_ = stored[prefix+heartbeatName].decode(&last) // With none, no row has been vouched for.
	delete(stored, prefix+heartbeatName)

	// A group that could not be read keeps its row, which then ages. If it has none, the list is not whole.
	beat := Heartbeat{At: at, Unread: map[string]time.Time{}, Blocks: cluster.Blocks, Incomplete: cluster.Incomplete}
	for _, name := range cluster.Unread {
		beat.Incomplete = beat.Incomplete || stored[prefix+name] == nil
	}
	for sk := range stored {
		if name, ours := strings.CutPrefix(sk, prefix); ours && (cluster.Incomplete || slices.Contains(cluster.Unread, name)) {
			beat.Unread[name] = last.vouches(name)
			delete(stored, sk)
		}
	}
	return beat
}

// CopyChanges gives the hub those of a site's changes that it lacks. It catches up after an outage of any length.
func (p *Publisher) CopyChanges(ctx context.Context, from *Store) error {
	// A notice can reach the site's own table late, behind a newer one.
	const overlap = 24 * time.Hour
	var since time.Time
	copied := map[string]bool{}
	err := p.table.query(ctx, span{pk: p.pk, prefix: noticesPrefix, newestFirst: 100}, func(i item) error {
		key := strings.TrimPrefix(i.text("sk"), noticesPrefix)
		stamp, _, _ := strings.Cut(key, "/")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && since.IsZero() {
			since = at.Add(-overlap)
		} else if err == nil && at.Before(since) {
			return errEnough
		}
		copied[key] = true
		return nil
	})
	if err != nil {
		return err
	}
	changes, err := from.Changes(ctx, since)
	for _, n := range slices.Backward(changes) {
		if err == nil && !copied[noticeKey(n)] {
			_, err = p.table.put(ctx, dataItem(p.pk, noticesPrefix+noticeKey(n), n).expiring(n.Time.Add(evidenceKept)), condition{})
		}
	}
	return err
}
