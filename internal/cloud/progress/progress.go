// Package progress keeps the progress of nodetend verify in the stack's table, so that any machine can resume a run.
// It has the partition "verify", which the functions never read, with one item for each group.
package progress

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
)

// ErrTakenOver means that another process has written the item since this one last did.
var ErrTakenOver = errors.New("another nodetend verify has taken over this group")

type attributes = map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func textOf(value types.AttributeValue) string {
	if s, ok := value.(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

// Item is one group's stored progress, as one process sees it.
type Item struct {
	api   *dynamodb.Client
	table string
	ref   group.Ref
	// owner is unique to this process, and stored is the owner that the item is known to have.
	owner, stored string
}

// New returns the Item of a group. owner must differ from that of every other process.
func New(cfg aws.Config, table string, ref group.Ref, owner string) *Item {
	api := dynamodb.NewFromConfig(cfg, func(o *dynamodb.Options) { o.RetryMaxAttempts = cloud.Attempts })
	return &Item{api: api, table: table, ref: ref, owner: owner}
}

func (i *Item) key() attributes { return attributes{"pk": text("verify"), "sk": text(i.ref.String())} }

// Load reads the item, and reports whether there is one.
func (i *Item) Load(ctx context.Context, into any) (bool, error) {
	out, err := i.api.GetItem(ctx, &dynamodb.GetItemInput{TableName: &i.table, Key: i.key(), ConsistentRead: new(true)})
	if err != nil || len(out.Item) == 0 {
		return false, explain("reading", err)
	}
	i.stored = textOf(out.Item["writer"])
	body, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(textOf(out.Item["body"]))))
	if err == nil {
		err = json.NewDecoder(body).Decode(into)
	}
	return true, explain("reading", err)
}

// Save writes the item and makes this process its owner. The body is compressed, since an item holds at most 400 KB.
func (i *Item) Save(ctx context.Context, value any) error {
	var body bytes.Buffer
	zip := gzip.NewWriter(&body)
	if err := errors.Join(json.NewEncoder(zip).Encode(value), zip.Close()); err != nil {
		return explain("saving", err)
	}
	item := i.key()
	item["writer"], item["body"] = text(i.owner), text(base64.StdEncoding.EncodeToString(body.Bytes()))
	// Our own name passes too, since the SDK repeats a write whose answer was lost.
	in := &dynamodb.PutItemInput{
		TableName: &i.table, Item: item,
		ConditionExpression: new("attribute_not_exists(pk) OR writer = :us"), ExpressionAttributeValues: attributes{":us": text(i.owner)},
	}
	if i.stored != "" {
		in.ConditionExpression, in.ExpressionAttributeValues[":stored"] = new("writer = :stored OR writer = :us"), text(i.stored)
	}
	_, err := i.api.PutItem(ctx, in)
	if err == nil {
		i.stored = i.owner
	}
	return explain("saving", err)
}

// Delete removes the item, if this process owns it.
func (i *Item) Delete(ctx context.Context) error {
	_, err := i.api.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: &i.table, Key: i.key(),
		ConditionExpression: new("attribute_not_exists(pk) OR writer = :us"), ExpressionAttributeValues: attributes{":us": text(i.owner)},
	})
	return explain("deleting", err)
}

func explain(doing string, err error) error {
	switch {
	case cloud.Is(err, "ConditionalCheckFailedException"):
		return ErrTakenOver
	case err != nil:
		return fmt.Errorf("%s the progress of the run: %w", doing, err)
	}
	return nil
}
