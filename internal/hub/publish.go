package hub

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/store"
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
	db              table.Table
	pk, site, stack string
}

// Publisher returns the writer for a site. stack is any text that no other stack in the account has.
func (h *Hub) Publisher(account, site, stack string) *Publisher {
	return &Publisher{db: h.db, pk: account + "/" + site, site: site, stack: stack}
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
	err := p.db.Query(ctx, table.Span{Partition: p.pk, Prefix: siteKey}, func(i table.Item) error {
		_ = i.Decode(&last) // The sweep replaces an item that can't be read.
		return nil
	})
	if err == nil && last.Stack != p.stack && now.Sub(last.At) < condition.ReportLife {
		err = fmt.Errorf("the stack %s is reporting as %s already, so this one needs another Site", last.Stack, p.site)
	}
	return last, err
}

func (p *Publisher) put(ctx context.Context, i table.Item, asOf time.Time) error {
	_, err := p.db.Put(ctx, i.Stamped(asOf).Expiring(asOf.Add(rowsKept)), table.NotNewer(asOf))
	return err
}

func (p *Publisher) groupItem(row GroupRow) table.Item {
	return table.DataItem(p.pk, groupsPrefix+row.Stage.Group.String(), row)
}

// Group writes one group's row, unless a later look at its cluster has been reported.
// That look's heartbeat would make this older row seem fresh.
func (p *Publisher) Group(ctx context.Context, row GroupRow, asOf time.Time) error {
	if _, err := p.claim(ctx, asOf); err != nil {
		return err
	}
	key := groupsPrefix + row.Stage.Group.Cluster + "/" + heartbeatName
	if stored, err := p.stored(ctx, key); err != nil || stored[key].AsOf().After(asOf) {
		return err
	}
	return p.put(ctx, p.groupItem(row), asOf)
}

func (p *Publisher) stored(ctx context.Context, prefix string) (map[string]table.Item, error) {
	stored := map[string]table.Item{}
	return stored, p.db.Query(ctx, table.Span{Partition: p.pk, Prefix: prefix}, func(i table.Item) error {
		stored[i.Text("sk")] = i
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
	var writes, renewals []table.Item
	for _, row := range report.Groups {
		i := p.groupItem(row)
		if old := stored[i.Text("sk")]; old.Text("body") != i.Text("body") {
			writes = append(writes, i)
		} else if at.Sub(old.AsOf()) > renewAfter && len(renewals) < mostRenewals {
			renewals = append(renewals, i)
		}
		delete(stored, i.Text("sk"))
	}
	heartbeat := table.DataItem(p.pk, prefix+heartbeatName, heartbeatOf(report, at, prefix, stored))
	// Rows go before the heartbeat is written, which would vouch for them.
	if err := p.remove(ctx, stored, at); err != nil {
		return err
	}
	for _, i := range slices.Concat(writes, renewals, []table.Item{heartbeat}) {
		if err := p.put(ctx, i, at); err != nil {
			return err
		}
	}
	return nil
}

func (p *Publisher) remove(ctx context.Context, items map[string]table.Item, at time.Time) error {
	for _, sk := range slices.Sorted(maps.Keys(items)) {
		if err := p.db.Delete(ctx, p.pk, sk, table.NotNewer(at)); err != nil {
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
	row.Stack, row.Follows = p.stack, row.Soaks.Sites()
	if complete {
		row.ClustersHash = group.ShortHash(clusters)
	}
	// Finding the others' rows takes a read of them all, so it is done only when the clusters have changed.
	if complete && row.ClustersHash != last.ClustersHash {
		others, err := p.stored(ctx, groupsPrefix)
		if err != nil {
			return err
		}
		maps.DeleteFunc(others, func(sk string, _ table.Item) bool { return slices.Contains(clusters, strings.Split(sk, "/")[1]) })
		if err := p.remove(ctx, others, row.At); err != nil {
			return err
		}
	}
	if err := p.soaks(ctx, row.Soaks, last.Follows, row.At); err != nil {
		return err
	}
	rest := row
	rest.Blocks = nil
	row.Blocks = fitting(row.Blocks, rest)
	own := table.DataItem(p.pk, siteKey, row)
	own["site"] = table.Text(p.site)
	return p.put(ctx, own, row.At)
}

// heartbeatOf is a cluster's next heartbeat. stored has the items that the sweep did not find, and loses those that are to stay.
func heartbeatOf(cluster ClusterReport, at time.Time, prefix string, stored map[string]table.Item) Heartbeat {
	var last Heartbeat
	_ = stored[prefix+heartbeatName].Decode(&last) // With none, no row has been vouched for.
	delete(stored, prefix+heartbeatName)

	// A group that could not be read keeps its row, which then ages. If it has none, the list is not whole.
	beat := Heartbeat{At: at, Unread: map[string]time.Time{}, Incomplete: cluster.Incomplete}
	for _, name := range cluster.Unread {
		beat.Incomplete = beat.Incomplete || stored[prefix+name] == nil
	}
	for sk := range stored {
		if name, ours := strings.CutPrefix(sk, prefix); ours && (cluster.Incomplete || slices.Contains(cluster.Unread, name)) {
			beat.Unread[name] = last.vouches(name)
			delete(stored, sk)
		}
	}
	beat.Blocks = fitting(cluster.Blocks, beat)
	return beat
}

// CopyChanges gives the hub those of a site's changes that it lacks. It catches up after an outage of any length.
func (p *Publisher) CopyChanges(ctx context.Context, from *store.Store) error {
	// A notice can reach the site's own table late, behind a newer one.
	const overlap = 24 * time.Hour
	var since time.Time
	copied := map[string]bool{}
	err := p.db.Query(ctx, table.Span{Partition: p.pk, Prefix: noticesPrefix, NewestFirst: 100}, func(i table.Item) error {
		key := strings.TrimPrefix(i.Text("sk"), noticesPrefix)
		stamp, _, _ := strings.Cut(key, "/")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && since.IsZero() {
			since = at.Add(-overlap)
		} else if err == nil && at.Before(since) {
			return table.ErrEnough
		}
		copied[key] = true
		return nil
	})
	if err != nil {
		return err
	}
	changes, err := from.Changes(ctx, since)
	for _, n := range slices.Backward(changes) {
		if err == nil && !copied[store.NoticeKey(n)] {
			i := table.DataItem(p.pk, noticesPrefix+store.NoticeKey(n), n)
			_, err = p.db.Put(ctx, i.Expiring(n.Time.Add(store.EvidenceKept)), table.Condition{})
		}
	}
	return err
}
