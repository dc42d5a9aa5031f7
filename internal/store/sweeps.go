package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	sweepsPartition = "sweeps"
	agendaKey       = "agenda"
	summaryPrefix   = "cluster/"
	asksPartition   = "asks"

	// Each sweep writes these items anew, so only those of a cluster that has gone grow this old.
	sweepsKept = 24 * time.Hour
)

// Sweeps is what sweeps leave for each other. An item that can't be read is left out, and the next sweep replaces it.
type Sweeps struct {
	Agenda    state.Agenda
	Summaries map[string]state.SweepSummary

	agenda string // as stored
}

// Sweeps reads the agenda and the clusters' summaries.
func (s *Store) Sweeps(ctx context.Context) (Sweeps, error) {
	found := Sweeps{Summaries: map[string]state.SweepSummary{}}
	err := s.query(ctx, span{pk: sweepsPartition}, func(i item) error {
		var summary state.SweepSummary
		if cluster, ok := strings.CutPrefix(i.text("sk"), summaryPrefix); ok && i.decode(&summary) == nil {
			found.Summaries[cluster] = summary
		} else if i.text("sk") == agendaKey {
			found.agenda = i.text("body")
			_ = i.decode(&found.Agenda)
		}
		return nil
	})
	return found, err
}

// SaveAgenda stores the agenda unless it has changed since it was read, and reports whether it did.
func (s *Store) SaveAgenda(ctx context.Context, read Sweeps, agenda state.Agenda) (bool, error) {
	i := dataItem(sweepsPartition, agendaKey, agenda)
	// The SDK may repeat a write that went through.
	return s.put(ctx, i, when("attribute_not_exists(pk) OR body = :read OR body = :new", item{":read": text(read.agenda), ":new": i["body"]}))
}

// SaveSummaries stores the summaries of a part's clusters in one call.
func (s *Store) SaveSummaries(ctx context.Context, summaries map[string]state.SweepSummary) error {
	var writes []types.TransactWriteItem
	for _, cluster := range slices.Sorted(maps.Keys(summaries)) {
		i := dataItem(sweepsPartition, summaryPrefix+cluster, summaries[cluster]).expiring(summaries[cluster].At.Add(sweepsKept))
		writes = append(writes, types.TransactWriteItem{Put: &types.Put{TableName: s.table, Item: i}})
	}
	if len(writes) == 0 {
		return nil
	}
	if _, err := s.api.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: writes}); err != nil {
		return fmt.Errorf("storing what the sweep found: %w", err)
	}
	return nil
}

// SaveAsk notes when a sweep of a scope was last asked for.
func (s *Store) SaveAsk(ctx context.Context, scope group.Ref, at time.Time) error {
	i := newItem(asksPartition, scope.String())
	i["asOf"] = number(int(at.UnixMilli()))
	_, err := s.put(ctx, i.expiring(at.Add(sweepsKept)), notNewer(at))
	return err
}

// LastAsk is when a sweep of a scope was last asked for, to the millisecond.
func (s *Store) LastAsk(ctx context.Context, scope group.Ref) (at time.Time, err error) {
	err = s.query(ctx, span{pk: asksPartition, prefix: scope.String()}, func(i item) error {
		if i.text("sk") == scope.String() {
			at = i.asOf()
		}
		return nil
	})
	return at, err
}
