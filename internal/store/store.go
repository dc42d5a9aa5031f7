// Package store keeps nodetend's state in one DynamoDB table.
//
//	pk                       sk                        holds
//	groups                   cluster/group/ITEM        a part of state.State, or the lease
//	groups                   cluster/#slots            the count of update slots claimed
//	fleet                    release/…, block/…, shrink
//	sweeps                   agenda, cluster/NAME      when each cluster is looked at, and what its last look found
//	sweeps                   soaks                     what followers at other sites need of this one's groups
//	asks                     a scope                   when a sweep of it was last asked for
//	timers                   at/cluster/time/…         the groups that a timer wakes
//	timers                   after/cluster/cluster     that groups of the second cluster wait for a leader in the first
//	history/cluster/group    time/id                   a notice, for 90 days
//	edits/cluster/group      time/id                   a Setting Changed, for 400 days
//	changes                  time/id                   a copy of each notice that ends a change of nodes, for 400 days
//	verify                   cluster/group             the progress of nodetend verify; see package progress
//
// All groups share a partition so that a sweep reads them in one query. Every item has
// its format version in v and, the lease, the slots and the asks aside, its JSON in body. Package hub has the hub's table.
package store

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/table"
)

const (
	groupsPartition = "groups"
	fleetPartition  = "fleet"
)

// Store is one stack's table.
type Store struct{ db table.Table }

// New returns the Store in a table.
func New(cfg aws.Config, name string) *Store {
	api := dynamodb.NewFromConfig(cfg, func(o *dynamodb.Options) { o.RetryMaxAttempts = cloud.Attempts })
	return &Store{table.Table{API: api, Name: &name}}
}

// Created is when the table was made.
func (s *Store) Created(ctx context.Context) (time.Time, error) {
	out, err := s.db.API.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: s.db.Name})
	if err != nil {
		return time.Time{}, fmt.Errorf("describing the table: %w", err)
	}
	return aws.ToTime(out.Table.CreationDateTime), nil
}
