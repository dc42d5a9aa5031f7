package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/rules/stage"
)

// The rows of a site that has stopped reporting go after a month. A row that has not changed is renewed daily.
const (
	rowsKept   = 30 * 24 * time.Hour
	renewAfter = 24 * time.Hour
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
}

// Claim returns an error if another stack is reporting under the site's name.
func (p *Publisher) Claim(ctx context.Context, now time.Time) error {
	var site HubSite
	if err := p.table.query(ctx, span{pk: p.pk, prefix: siteKey}, site.add); err != nil {
		return err
	}
	if site.Stack != p.stack && now.Sub(site.At) < stage.ReportLife {
		return fmt.Errorf("the stack %s is reporting as %s already, so this one needs another Site", site.Stack, p.site)
	}
	return nil
}

// put writes an item unless a later look has written it.
func (p *Publisher) put(ctx context.Context, i item, asOf time.Time) error {
	i["asOf"] = number(int(asOf.UnixMilli()))
	_, err := p.table.put(ctx, i.expiring(asOf.Add(rowsKept)), when("attribute_not_exists(pk) OR asOf <= :asOf", item{":asOf": i["asOf"]}))
	return err
}

func (p *Publisher) groupItem(row GroupRow) item {
	return dataItem(p.pk, groupsPrefix+row.Stage.Group.String(), row)
}

// Group writes one group's row.
func (p *Publisher) Group(ctx context.Context, row GroupRow, asOf time.Time) error {
	return p.put(ctx, p.groupItem(row), asOf)
}

// Site brings the partition up to date with a sweep. complete says that the site has no other clusters, so any others' rows go.
func (p *Publisher) Site(ctx context.Context, row SiteRow, clusters map[string]ClusterReport, complete bool) error {
	stored := map[string]item{}
	err := p.table.query(ctx, span{pk: p.pk, prefix: groupsPrefix}, func(i item) error {
		stored[i.text("sk")] = i
		return nil
	})
	if err != nil {
		return err
	}
	var writes, heartbeats []item
	for _, name := range slices.Sorted(maps.Keys(clusters)) {
		cluster := clusters[name]
		for _, group := range cluster.Groups {
			i := p.groupItem(group)
			if old := stored[i.text("sk")]; old.text("body") != i.text("body") || row.At.Sub(old.asOf()) > renewAfter {
				writes = append(writes, i)
			}
			delete(stored, i.text("sk"))
		}
		beat, prefix := Heartbeat{At: row.At, Unread: slices.Clone(cluster.Unread), Incomplete: cluster.Incomplete}, groupsPrefix+name+"/"
		delete(stored, prefix+heartbeatName)
		// A group that could not be read keeps its row, which then ages. If it has none, the list is not whole.
		for _, unread := range cluster.Unread {
			beat.Incomplete = beat.Incomplete || stored[prefix+unread] == nil
			delete(stored, prefix+unread)
		}
		for _, sk := range slices.Sorted(maps.Keys(stored)) {
			if unlisted, ours := strings.CutPrefix(sk, prefix); ours && cluster.Incomplete {
				beat.Unread = append(beat.Unread, unlisted)
				delete(stored, sk)
			}
		}
		heartbeats = append(heartbeats, dataItem(p.pk, prefix+heartbeatName, beat))
	}
	// Rows go before the heartbeats are written, which would vouch for them.
	for _, sk := range slices.Sorted(maps.Keys(stored)) {
		if _, swept := clusters[strings.Split(sk, "/")[1]]; swept || complete {
			if err := p.table.delete(ctx, p.pk, sk); err != nil {
				return err
			}
		}
	}
	row.Stack = p.stack
	own := dataItem(p.pk, siteKey, row)
	own["site"] = text(p.site)
	for _, i := range slices.Concat(writes, heartbeats, []item{own}) {
		if err := p.put(ctx, i, row.At); err != nil {
			return err
		}
	}
	return nil
}

// CopyChanges gives the hub those of a site's changes that it lacks. It catches up after an outage of any length.
func (p *Publisher) CopyChanges(ctx context.Context, from *Store) error {
	// A notice can reach the site's own table late, behind a newer one.
	const overlap = 24 * time.Hour
	var since time.Time
	copied := map[string]bool{}
	err := p.table.query(ctx, span{pk: p.pk, prefix: noticesPrefix, newestFirst: 100}, func(i item) error {
		var n notice.Notice
		if err := i.decode(&n); err != nil {
			return err
		} else if since.IsZero() {
			since = n.Time.Add(-overlap)
		} else if n.Time.Before(since) {
			return errEnough
		}
		copied[noticeKey(n)] = true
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
