package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/group"
)

const (
	timersPartition = "timers"
	// timersKept is far longer than a timer's retries, or the time to the sweep that renews a follower.
	timersKept = 6 * time.Hour
)

// Due are the groups of one cluster that a timer wakes, each with the node groups that its name last meant.
type Due map[string]group.Match

func duePrefix(cluster string, at time.Time) string { return "at/" + cluster + "/" + timeKey(at) + "/" }

// AddDue adds groups to a timer. Each writer has an item of its own, so none overwrites another's groups.
func (s *Store) AddDue(ctx context.Context, cluster string, at time.Time, due Due) error {
	sk := duePrefix(cluster, at) + group.ShortHash(slices.Sorted(maps.Keys(due)))
	_, err := s.db.Put(ctx, table.DataItem(timersPartition, sk, due).Expiring(at.Add(timersKept)), table.Condition{})
	return err
}

// Due reads all the groups that were added to a timer.
func (s *Store) Due(ctx context.Context, cluster string, at time.Time) (Due, error) {
	all := Due{}
	err := s.db.Query(ctx, table.Span{Partition: timersPartition, Prefix: duePrefix(cluster, at)}, func(i table.Item) error {
		var due Due
		err := i.Decode(&due)
		maps.Copy(all, due)
		return err
	})
	return all, err
}

func followersPrefix(leader string) string { return "after/" + leader + "/" }

// AddFollower notes that a group of one cluster waits for a leader in another, or in the same.
func (s *Store) AddFollower(ctx context.Context, leader, follower string, now time.Time) error {
	i := table.NewItem(timersPartition, followersPrefix(leader)+follower)
	_, err := s.db.Put(ctx, i.Expiring(now.Add(timersKept)), table.Condition{})
	return err
}

// Followers lists the clusters that have lately waited for a leader in a cluster.
func (s *Store) Followers(ctx context.Context, leader string) (clusters []string, err error) {
	prefix := followersPrefix(leader)
	err = s.db.Query(ctx, table.Span{Partition: timersPartition, Prefix: prefix}, func(i table.Item) error {
		clusters = append(clusters, strings.TrimPrefix(i.Text("sk"), prefix))
		return nil
	})
	return clusters, err
}
