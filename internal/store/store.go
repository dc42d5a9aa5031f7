// Package store keeps nodetend's state in one DynamoDB table.
//
//	pk                       sk                        holds
//	groups                   cluster/group/ITEM        a part of state.State, or the lease
//	groups                   cluster/#slots            the count of update slots claimed
//	fleet                    release/…, block/…, shrink
//	sweeps                   agenda, cluster/NAME      when each cluster is looked at, and what its last look found
//	asks                     a scope                   when a sweep of it was last asked for
//	history/cluster/group    time/id                   a notice, for 90 days
//	edits/cluster/group      time/id                   a Setting Changed, for 400 days
//	changes                  time/id                   a copy of each notice that ends a change of nodes, for 400 days
//	verify                   cluster/group             the progress of nodetend verify; see package progress
//
// All groups share a partition so that a sweep reads them in one query. Every item has
// its format version in v and, the lease, the slots and the asks aside, its JSON in body. hub.go has the layout of the hub's table.
package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/cloud"
)

// format is the version of every item but the parts of a group's state, which package state gives their own.
const format = 1

const (
	groupsPartition = "groups"
	fleetPartition  = "fleet"
)

// Store is one stack's table.
type Store struct {
	api   *dynamodb.Client
	table *string
}

// New returns the Store in a table.
func New(cfg aws.Config, table string) *Store {
	return &Store{dynamodb.NewFromConfig(cfg, func(o *dynamodb.Options) { o.RetryMaxAttempts = cloud.Attempts }), &table}
}

// Created is when the table was made.
func (s *Store) Created(ctx context.Context) (time.Time, error) {
	out, err := s.api.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: s.table})
	if err != nil {
		return time.Time{}, fmt.Errorf("describing the table: %w", err)
	}
	return aws.ToTime(out.Table.CreationDateTime), nil
}

type item map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }
func number(n int) types.AttributeValue  { return &types.AttributeValueMemberN{Value: strconv.Itoa(n)} }

func key(pk, sk string) item { return item{"pk": text(pk), "sk": text(sk)} }

func newItem(pk, sk string) item {
	i := key(pk, sk)
	i["v"] = number(format)
	return i
}

func encoded(value any) types.AttributeValue {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("store: %T can't be encoded: %v", value, err))
	}
	return text(string(data))
}

func dataItem(pk, sk string, value any) item {
	i := newItem(pk, sk)
	i["body"] = encoded(value)
	return i
}

// expiring has DynamoDB delete the item some time after a moment.
func (i item) expiring(at time.Time) item {
	i["expires"] = number(int(at.Unix()))
	return i
}

func (i item) text(name string) string {
	if s, ok := i[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func (i item) number(name string) int {
	var n int
	if value, ok := i[name].(*types.AttributeValueMemberN); ok {
		n, _ = strconv.Atoi(value.Value) // we write only whole numbers
	}
	return n
}

// readable refuses an item from a later release, whose meaning we could only guess.
func (i item) readable() error {
	if v := i.number("v"); v > format {
		return fmt.Errorf("the item %s has format %d, and this release of nodetend reads up to %d", i.text("sk"), v, format)
	}
	return nil
}

func (i item) decode(into any) error {
	if err := i.readable(); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(i.text("body")), into); err != nil {
		return fmt.Errorf("reading the item %s: %w", i.text("sk"), err)
	}
	return nil
}

// A span is the items of a partition that a query reads.
type span struct {
	pk string
	// prefix is what their keys start with. If it is empty, from is the least of them.
	prefix, from string
	// newestFirst, if it is not 0, reverses the order and is the size of a page.
	newestFirst int32
}

// errEnough ends a query early.
var errEnough = errors.New("no more items are wanted")

// query reads items in order and consistently.
func (s *Store) query(ctx context.Context, span span, each func(item) error) error {
	in := &dynamodb.QueryInput{
		TableName: s.table, ConsistentRead: new(true),
		KeyConditionExpression: new("pk = :pk"), ExpressionAttributeValues: item{":pk": text(span.pk)},
	}
	if span.prefix != "" {
		*in.KeyConditionExpression += " AND begins_with(sk, :prefix)"
		in.ExpressionAttributeValues[":prefix"] = text(span.prefix)
	} else if span.from != "" {
		*in.KeyConditionExpression += " AND sk >= :from"
		in.ExpressionAttributeValues[":from"] = text(span.from)
	}
	if span.newestFirst > 0 {
		in.ScanIndexForward, in.Limit = new(false), &span.newestFirst
	}
	for pages := dynamodb.NewQueryPaginator(s.api, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return fmt.Errorf("reading the table: %w", err)
		}
		for _, i := range page.Items {
			if err := each(i); errors.Is(err, errEnough) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// delete deletes an item, unless the condition fails.
func (s *Store) delete(ctx context.Context, pk, sk string, c condition) error {
	_, err := s.api.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: s.table, Key: key(pk, sk), ConditionExpression: c.expression, ExpressionAttributeValues: c.values,
	})
	_, err = held(err, "deleting "+sk)
	return err
}

// A condition guards a write. Its zero value always holds.
type condition struct {
	expression *string
	values     item
}

func when(expression string, values item) condition { return condition{&expression, values} }

// put writes an item, and reports whether the condition held.
func (s *Store) put(ctx context.Context, i item, c condition) (bool, error) {
	_, err := s.api.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: s.table, Item: i, ConditionExpression: c.expression, ExpressionAttributeValues: c.values,
	})
	return held(err, "writing "+i.text("sk"))
}

func held(err error, doing string) (bool, error) {
	switch {
	case cloud.Is(err, "ConditionalCheckFailedException"):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("%s: %w", doing, err)
	}
	return true, nil
}
