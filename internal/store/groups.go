package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	baselineItem = "baseline"
	// slotsItem sorts before every group, so a query reads it before their state.
	slotsItem = "#slots"
)

func groupKey(ref group.Ref, name string) string { return ref.Cluster + "/" + ref.Name + "/" + name }

// Record is what the table holds about one group.
type Record struct {
	State state.State
	Lease *Lease
	// Err is why the state can't be read. It stops work on this group alone.
	Err error

	baseline string // as stored
	items    map[string]state.Item
}

// Records is what the table holds about several groups.
type Records struct {
	Groups map[group.Ref]Record
	Claims map[string]int // of update slots, by cluster
}

// Channels are those in use. They come from the baselines that the sweep keeps, which spares a call for each group.
func (r Records) Channels() []release.Channel {
	var channels []release.Channel
	for _, record := range r.Groups {
		for _, channel := range []release.Channel{record.State.Baseline.Channel, record.State.Baseline.NextChannel} {
			if channel.Publishes() && !slices.Contains(channels, channel) {
				channels = append(channels, channel)
			}
		}
	}
	slices.SortFunc(channels, release.Channel.Compare)
	return channels
}

// Group reads one group's record.
func (s *Store) Group(ctx context.Context, ref group.Ref) (Record, error) {
	records, err := s.records(ctx, groupKey(ref, ""))
	return records.Groups[ref], err
}

// Groups reads the records of one cluster, or of all if cluster is "".
func (s *Store) Groups(ctx context.Context, cluster string) (Records, error) {
	if cluster != "" {
		cluster += "/"
	}
	return s.records(ctx, cluster)
}

func (s *Store) records(ctx context.Context, prefix string) (Records, error) {
	records := Records{Groups: map[group.Ref]Record{}, Claims: map[string]int{}}
	err := s.db.Query(ctx, table.Span{Partition: groupsPartition, Prefix: prefix}, func(i table.Item) error {
		cluster, rest, _ := strings.Cut(i.Text("sk"), "/")
		if rest == slotsItem {
			records.Claims[cluster] = i.Number("claims")
			return nil
		}
		name, part, _ := strings.Cut(rest, "/")
		ref := group.Ref{Cluster: cluster, Name: name}
		record := records.Groups[ref]
		record.add(part, i)
		records.Groups[ref] = record
		return nil
	})
	for ref, record := range records.Groups {
		var unreadable error
		record.State, unreadable = state.Open(ref, record.items)
		record.Err, record.items = errors.Join(record.Err, unreadable), nil
		records.Groups[ref] = record
	}
	return records, err
}

func (r *Record) add(name string, i table.Item) {
	if name == leaseItem {
		r.Lease, r.Err = leaseOf(i), i.Readable()
		return
	}
	if name == baselineItem {
		r.baseline = i.Text("body")
	}
	if r.items == nil {
		r.items = map[string]state.Item{}
	}
	r.items[name] = state.Item{Format: i.Number("v"), Body: json.RawMessage(i.Text("body"))}
}

// SaveBaseline stores a baseline without the lease, unless it has changed since the record was read.
func (s *Store) SaveBaseline(ctx context.Context, ref group.Ref, read Record, record state.Baseline) error {
	unchanged := table.When("attribute_not_exists(pk)", nil)
	if read.baseline != "" {
		unchanged = table.When("body = :read", table.Item{":read": table.Text(read.baseline)})
	}
	_, err := s.db.Put(ctx, table.DataItem(groupsPartition, groupKey(ref, baselineItem), record), unchanged)
	return err
}

// Commit is everything that one decision stores.
type Commit struct {
	Changes map[string]json.RawMessage // a nil item is deleted
	Shared  state.Shared
	// Release gives up the lease, unless it has been poked since it was read.
	Release bool
}

// Commit stores a decision whole or not at all, on condition of holding the lease.
// It returns cloud.ErrContended if a condition failed.
func (s *Store) Commit(ctx context.Context, ref group.Ref, lease Lease, c Commit) error {
	var writes []types.TransactWriteItem
	put := func(i table.Item, c table.Condition) {
		writes = append(writes, types.TransactWriteItem{Put: &types.Put{
			TableName: s.db.Name, Item: i, ConditionExpression: c.Expression, ExpressionAttributeValues: c.Values,
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Changes)) {
		if data := c.Changes[name]; data != nil {
			i := table.DataItem(groupsPartition, groupKey(ref, name), data)
			i["v"] = table.Number(state.Format(name))
			put(i, table.Condition{})
		} else {
			writes = append(writes, types.TransactWriteItem{Delete: &types.Delete{
				TableName: s.db.Name, Key: table.Key(groupsPartition, groupKey(ref, name)),
			}})
		}
	}
	if claims := c.Shared.Slot; claims != nil {
		slots := table.NewItem(groupsPartition, ref.Cluster+"/"+slotsItem)
		slots["claims"] = table.Number(*claims + 1)
		put(slots, table.When("attribute_not_exists(pk) OR claims = :read", table.Item{":read": table.Number(*claims)}))
	}
	// A transaction may name an item only once.
	blocked := map[string]bool{}
	for _, block := range c.Shared.Blocks {
		if sk := blockKey(block); !blocked[sk] {
			blocked[sk] = true
			put(blockItem(block), table.Condition{})
		}
	}
	if fallback := c.Shared.ShrinkDisabled; fallback != nil {
		put(table.DataItem(fleetPartition, shrinkDisabledKey, fallback), table.Condition{})
	}
	if len(writes) == 0 && !c.Release {
		return nil
	}

	_, err := s.db.API.TransactWriteItems(ctx,
		&dynamodb.TransactWriteItemsInput{TransactItems: append(writes, s.leaseGuard(ref, lease, c.Release))})
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok &&
		!slices.ContainsFunc(cancelled.CancellationReasons, invalid) {
		err = fmt.Errorf("%w: %w", cloud.ErrContended, err)
	}
	if err != nil {
		return fmt.Errorf("storing the state of %v: %w", ref, err)
	}
	return nil
}

func invalid(reason types.CancellationReason) bool {
	return aws.ToString(reason.Code) == "ValidationError"
}
