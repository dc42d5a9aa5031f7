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

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	sweepsPartition   = "sweeps"
	agendaKey         = "agenda"
	remoteSoaksKey    = "soaks"
	summaryPrefix     = "cluster/"
	requestsPartition = "asks"

	// Each sweep writes these items anew, so only those of a cluster that has gone grow this old.
	sweepsKept = 24 * time.Hour
)

// Sweeps is what sweeps leave for each other. An item that can't be read is left out, and the next sweep replaces it.
type Sweeps struct {
	Agenda    state.Agenda
	Summaries map[string]state.SweepSummary
	// RemoteSoaks is a copy of what followers at other sites need, so that no leader's decision waits for the hub.
	RemoteSoaks state.SoakRequests

	agenda string // as stored
}

// LocalSoaks is what this site's followers need of their leaders.
func (s Sweeps) LocalSoaks() (all state.SoakRequests) {
	for _, cluster := range slices.Sorted(maps.Keys(s.Summaries)) {
		all = append(all, s.Summaries[cluster].Soaks...)
	}
	return all
}

// Sweeps reads the agenda and the clusters' summaries.
func (s *Store) Sweeps(ctx context.Context) (Sweeps, error) {
	found := Sweeps{Summaries: map[string]state.SweepSummary{}}
	err := s.db.Query(ctx, table.Span{Partition: sweepsPartition}, func(i table.Item) error {
		var summary state.SweepSummary
		if cluster, ok := strings.CutPrefix(i.Text("sk"), summaryPrefix); ok && i.Decode(&summary) == nil {
			found.Summaries[cluster] = summary
		} else if i.Text("sk") == agendaKey {
			found.agenda = i.Text("body")
			_ = i.Decode(&found.Agenda)
		} else if i.Text("sk") == remoteSoaksKey {
			_ = i.Decode(&found.RemoteSoaks)
		}
		return nil
	})
	return found, err
}

// SaveAgenda stores the agenda unless it has changed since it was read, and reports whether it did.
func (s *Store) SaveAgenda(ctx context.Context, read Sweeps, agenda state.Agenda) (bool, error) {
	i := table.DataItem(sweepsPartition, agendaKey, agenda)
	// The SDK may repeat a write that went through.
	bodies := table.Item{":read": table.Text(read.agenda), ":new": i["body"]}
	return s.db.Put(ctx, i, table.When("attribute_not_exists(pk) OR body = :read OR body = :new", bodies))
}

// SaveSummaries stores the summaries of a part's clusters in one call.
func (s *Store) SaveSummaries(ctx context.Context, summaries map[string]state.SweepSummary) error {
	var writes []types.TransactWriteItem
	for _, cluster := range slices.Sorted(maps.Keys(summaries)) {
		i := table.DataItem(sweepsPartition, summaryPrefix+cluster, summaries[cluster]).Expiring(summaries[cluster].At.Add(sweepsKept))
		writes = append(writes, types.TransactWriteItem{Put: &types.Put{TableName: s.db.Name, Item: i}})
	}
	if len(writes) == 0 {
		return nil
	}
	if _, err := s.db.API.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: writes}); err != nil {
		return fmt.Errorf("storing what the sweep found: %w", err)
	}
	return nil
}

// SaveRemoteSoaks replaces the copy of what followers at other sites need.
func (s *Store) SaveRemoteSoaks(ctx context.Context, requests state.SoakRequests) error {
	_, err := s.db.Put(ctx, table.DataItem(sweepsPartition, remoteSoaksKey, requests), table.Condition{})
	return err
}

// SaveRequest notes when a sweep of a scope was last asked for.
func (s *Store) SaveRequest(ctx context.Context, scope group.Ref, at time.Time) error {
	i := table.NewItem(requestsPartition, scope.String())
	_, err := s.db.Put(ctx, i.Stamped(at).Expiring(at.Add(sweepsKept)), table.NotNewer(at))
	return err
}

// LastRequest is when a sweep of a scope was last asked for, to the millisecond.
func (s *Store) LastRequest(ctx context.Context, scope group.Ref) (at time.Time, err error) {
	err = s.db.Query(ctx, table.Span{Partition: requestsPartition, Prefix: scope.String()}, func(i table.Item) error {
		if i.Text("sk") == scope.String() {
			at = i.AsOf()
		}
		return nil
	})
	return at, err
}
