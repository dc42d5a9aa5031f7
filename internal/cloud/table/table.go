// Package table reads and writes DynamoDB items, as the stack's table and the hub's both keep them.
package table

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/nodetend/nodetend/internal/cloud"
)

// Table is a table with the keys pk and sk.
type Table struct {
	API  *dynamodb.Client
	Name *string
}

// A Span is the items of a partition that a query reads.
type Span struct {
	Partition string
	// Prefix is what their keys start with. If it is empty, From is the least of them.
	Prefix, From string
	// NewestFirst, if it is not 0, reverses the order and is the size of a page.
	NewestFirst int32
}

// ErrEnough ends a query early.
var ErrEnough = errors.New("no more items are wanted")

// Query reads items in order and consistently.
func (t Table) Query(ctx context.Context, span Span, each func(Item) error) error {
	in := &dynamodb.QueryInput{
		TableName: t.Name, ConsistentRead: new(true),
		KeyConditionExpression: new("pk = :pk"), ExpressionAttributeValues: Item{":pk": Text(span.Partition)},
	}
	if span.Prefix != "" {
		*in.KeyConditionExpression += " AND begins_with(sk, :prefix)"
		in.ExpressionAttributeValues[":prefix"] = Text(span.Prefix)
	} else if span.From != "" {
		*in.KeyConditionExpression += " AND sk >= :from"
		in.ExpressionAttributeValues[":from"] = Text(span.From)
	}
	if span.NewestFirst > 0 {
		in.ScanIndexForward, in.Limit = new(false), &span.NewestFirst
	}
	for pages := dynamodb.NewQueryPaginator(t.API, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return fmt.Errorf("reading the table: %w", err)
		}
		for _, i := range page.Items {
			if err := each(i); errors.Is(err, ErrEnough) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// Delete deletes an item, unless the condition fails.
func (t Table) Delete(ctx context.Context, pk, sk string, c Condition) error {
	_, err := t.API.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: t.Name, Key: Key(pk, sk), ConditionExpression: c.Expression, ExpressionAttributeValues: c.Values,
	})
	_, err = Held(err, "deleting "+sk)
	return err
}

// A Condition guards a write. Its zero value always holds.
type Condition struct {
	Expression *string
	Values     Item
}

// When returns a condition.
func When(expression string, values Item) Condition { return Condition{&expression, values} }

// Put writes an item, and reports whether the condition held.
func (t Table) Put(ctx context.Context, i Item, c Condition) (bool, error) {
	_, err := t.API.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: t.Name, Item: i, ConditionExpression: c.Expression, ExpressionAttributeValues: c.Values,
	})
	return Held(err, "writing "+i.Text("sk"))
}

// Held turns the error of a conditional write into whether its condition held.
func Held(err error, doing string) (bool, error) {
	switch {
	case cloud.Is(err, "ConditionalCheckFailedException"):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("%s: %w", doing, err)
	}
	return true, nil
}

// NotNewer is the condition that no item with a later stamp has been written.
func NotNewer(asOf time.Time) Condition {
	return When("attribute_not_exists(asOf) OR asOf <= :asOf", Item{":asOf": Number(int(asOf.UnixMilli()))})
}
