// Package hub reads and writes the table through which the sites of a rollout hear of each other.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// The hub's table has one partition for each site. Its key is ACCOUNT/SITE, which the table's policy ties to that account.
//
//	sk                      holds
//	#site                   a SiteRow. It is in the index under the site's name
//	soaks/SITE              what its followers need of that site's groups. It is in the index under this same key
//	groups/CLUSTER/#        a Heartbeat, which is written after the cluster's groups and read before them
//	groups/CLUSTER/GROUP    a GroupRow, written when it changes
//	notices/time/id         a notice that ended a change of nodes
//
// Sites run different releases of nodetend, so these only ever gain fields. Names in them are as their own site spells them.
const (
	siteKey       = "#site"
	soaksPrefix   = "soaks/"
	groupsPrefix  = "groups/"
	heartbeatName = "#"
	noticesPrefix = "notices/"
	sitesIndex    = "sites"
)

// SiteRow is what a site says of itself.
type SiteRow struct {
	// Stack tells apart two stacks that have been given one name.
	Stack    string            `json:"stack"`
	At       time.Time         `json:"at"`
	Releases []release.History `json:"releases,omitempty"`
	Blocks   []release.Block   `json:"blocks,omitempty"`
	// Soaks is what its followers need. That is published apart, for each site that they follow.
	Soaks state.SoakRequests `json:"-"`
	// Follows are the sites for which it has an item of soaks.
	Follows []string `json:"follows,omitempty"`
	// ClustersHash stands for the site's clusters, once the rows of all others have been removed.
	ClustersHash string `json:"clustersHash,omitempty"`
}

// Heartbeat says that a cluster's rows were still true at a time.
type Heartbeat struct {
	At time.Time `json:"at"`
	// Unread are the groups for which it does not say so, each with the last time that one did.
	Unread map[string]time.Time `json:"unread,omitempty"`
	// Blocks are those in force of the cluster's groups, even of one that has no row any more.
	Blocks []release.Block `json:"blocks,omitempty"`
	// Incomplete is set if there may be groups that have no row.
	Incomplete bool `json:"incomplete,omitempty"`
}

// vouches is the last time at which a group's row was said to be true.
func (h Heartbeat) vouches(name string) time.Time {
	if last, unread := h.Unread[name]; unread {
		return last
	}
	return h.At
}

// GroupRow is one group. Stage.At is when it was last known to be true.
type GroupRow struct {
	Stage  decision.StageReport `json:"stage"`
	Status status.Group         `json:"status"`
}

// Cluster is one cluster's rows.
type Cluster struct {
	Heartbeat Heartbeat
	Groups    []GroupRow
}

// Listed is when the rows were last known to be those of all the cluster's groups. It is zero if that is in doubt.
func (c Cluster) Listed() time.Time {
	if c.Heartbeat.Incomplete {
		return time.Time{}
	}
	return c.Heartbeat.At
}

// Site is all that a site has reported.
type Site struct {
	Name, Account string
	SiteRow
	Clusters map[string]Cluster
	Changes  []notice.Notice
	// Unreadable is why some of its items are left out.
	Unreadable error
}

// Hub is the table that several sites share.
type Hub struct{ db table.Table }

// New returns the hub in a table, which may be in any Region.
func New(cfg aws.Config, tableARN string) (*Hub, error) {
	parsed, err := arn.Parse(tableARN)
	if err != nil || parsed.Service != "dynamodb" || parsed.Region == "" || !strings.HasPrefix(parsed.Resource, "table/") {
		return nil, fmt.Errorf("%s is not the ARN of a table: expected the hub's output HubTableArn", phrase.Quote(tableARN))
	}
	// Other work waits while the hub is tried, and the next sweep tries again anyway.
	const attempts = 2
	api := dynamodb.NewFromConfig(cfg, func(o *dynamodb.Options) { o.Region, o.RetryMaxAttempts = parsed.Region, attempts })
	return &Hub{table.Table{API: api, Name: &tableARN}}, nil
}

// Partitions finds the keys under which a site's name has been used. Unless the hub lists it for two accounts, there is at most one.
func (h *Hub) Partitions(ctx context.Context, site string) ([]string, error) {
	keys, err := h.indexed(ctx, site)
	if err != nil {
		return nil, fmt.Errorf("looking the site %s up: %w", site, err)
	}
	// Any site can write any attribute. Only the key is vouched for.
	return slices.DeleteFunc(keys, func(pk string) bool { return !strings.HasSuffix(pk, "/"+site) }), nil
}

// indexed lists the partitions that have an item in the index under a name.
func (h *Hub) indexed(ctx context.Context, name string) ([]string, error) {
	in := &dynamodb.QueryInput{
		TableName: h.db.Name, IndexName: new(sitesIndex), KeyConditionExpression: new("#site = :site"),
		ExpressionAttributeNames: map[string]string{"#site": "site"}, ExpressionAttributeValues: table.Item{":site": table.Text(name)},
	}
	var keys []string
	for pages := dynamodb.NewQueryPaginator(h.db.API, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, i := range page.Items {
			keys = append(keys, table.Item(i).Text("pk"))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(keys))), nil
}

// ErrUnreadable says that the hub has answered, with an item that this release can't use.
var ErrUnreadable = errors.New("a row can't be read")

// Cluster reads one cluster's rows in a site's partition.
func (h *Hub) Cluster(ctx context.Context, pk, cluster string) (Cluster, error) {
	var site Site
	err := h.db.Query(ctx, table.Span{Partition: pk, Prefix: groupsPrefix + cluster + "/"}, func(i table.Item) error {
		if err := site.add(i); err != nil {
			return fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
		return nil
	})
	return site.Clusters[cluster], err
}

// Sites reads the whole table, in order of the sites' names.
func (h *Hub) Sites(ctx context.Context) ([]Site, error) {
	found := map[string]*Site{}
	in := &dynamodb.ScanInput{TableName: h.db.Name, ConsistentRead: new(true)}
	for pages := dynamodb.NewScanPaginator(h.db.API, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the hub: %w", err)
		}
		// A scan gives each partition's items in order, as a query does.
		for _, i := range page.Items {
			account, name, _ := strings.Cut(table.Item(i).Text("pk"), "/")
			order := name + "/" + account
			if found[order] == nil {
				found[order] = &Site{Name: name, Account: account}
			}
			site := found[order]
			site.Unreadable = cmp.Or(site.add(i), site.Unreadable)
		}
	}
	var sites []Site
	for _, order := range slices.Sorted(maps.Keys(found)) {
		sites = append(sites, *found[order])
	}
	return sites, nil
}

// add takes in one item. It passes over those of a later release.
func (s *Site) add(i table.Item) error {
	switch sk := i.Text("sk"); {
	case sk == siteKey:
		return i.Decode(&s.SiteRow)
	case strings.HasPrefix(sk, noticesPrefix):
		var n notice.Notice
		if err := i.Decode(&n); err != nil {
			return err
		}
		s.Changes = append(s.Changes, n)
	case strings.HasPrefix(sk, groupsPrefix):
		if s.Clusters == nil {
			s.Clusters = map[string]Cluster{}
		}
		name, part, _ := strings.Cut(strings.TrimPrefix(sk, groupsPrefix), "/")
		cluster := s.Clusters[name]
		err := cluster.add(part, i)
		s.Clusters[name] = cluster
		return err
	}
	return nil
}

func (c *Cluster) add(name string, i table.Item) error {
	if name == heartbeatName {
		return i.Decode(&c.Heartbeat)
	}
	var row GroupRow
	err := i.Decode(&row)
	if err == nil {
		row.Stage.At = moment.Latest(i.AsOf(), c.Heartbeat.vouches(name))
		c.Groups = append(c.Groups, row)
	}
	return err
}
