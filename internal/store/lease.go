package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

const leaseItem = "lease"

// Lease gives one execution the sole right to change a group. It has no expiry:
// it passes on only when Step Functions says that its owner has ended.
type Lease struct {
	// Owner and Input start the execution, again if the first try was lost.
	Owner, Input string
	// Pokes counts the edits that have arrived. The owner may end only if it has looked since the last.
	Pokes int
	// Event is the last of them, which the owner's reads must show.
	Event settings.Event
}

func leaseOf(i table.Item) *Lease {
	lease := &Lease{Owner: i.Text("holder"), Input: i.Text("payload"), Pokes: i.Number("pokes")}
	_ = json.Unmarshal([]byte(i.Text("lastEdit")), &lease.Event) // A lease need not have one.
	return lease
}

func leaseKey(ref group.Ref) table.Item { return table.Key(groupsPartition, groupKey(ref, leaseItem)) }

// Take gives the lease to a new owner, from a named one or, if from is "", from nobody.
// It reports whether it did.
func (s *Store) Take(ctx context.Context, ref group.Ref, lease Lease, from string) (bool, error) {
	i := table.NewItem(groupsPartition, groupKey(ref, leaseItem))
	i["holder"], i["payload"], i["pokes"] = table.Text(lease.Owner), table.Text(lease.Input), table.Number(0)
	i["lastEdit"] = table.Encoded(lease.Event)
	// The SDK may repeat a write that went through.
	free := table.When("attribute_not_exists(pk) OR holder = :new", table.Item{":new": table.Text(lease.Owner)})
	if from != "" {
		free = table.When("holder = :old OR holder = :new", table.Item{":old": table.Text(from), ":new": table.Text(lease.Owner)})
	}
	return s.db.Put(ctx, i, free)
}

// Poke makes the owner look once more before it ends. It reports whether there is an owner.
func (s *Store) Poke(ctx context.Context, ref group.Ref, event settings.Event) (bool, error) {
	update, values := "ADD pokes :one", table.Item{":one": table.Number(1)}
	// A poke that tells of no edit must not make the owner forget one that its reads have yet to show.
	if event.Name != "" {
		update, values[":edit"] = "SET lastEdit = :edit "+update, table.Encoded(event)
	}
	_, err := s.db.API.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: s.db.Name, Key: leaseKey(ref), ConditionExpression: new("attribute_exists(pk)"),
		UpdateExpression: &update, ExpressionAttributeValues: values,
	})
	return table.Held(err, "poking the lease of "+ref.String())
}

// Holds reports whether an execution holds the group's lease.
func (s *Store) Holds(ctx context.Context, ref group.Ref, owner string) (bool, error) {
	out, err := s.db.API.GetItem(ctx, &dynamodb.GetItemInput{TableName: s.db.Name, Key: leaseKey(ref), ConsistentRead: new(true)})
	if err != nil {
		return false, fmt.Errorf("reading the lease of %v: %w", ref, err)
	}
	return leaseOf(out.Item).Owner == owner, nil
}

// HeldBy reports whether an execution held the lease when the record was read.
func (r Record) HeldBy(owner string) bool { return r.Lease != nil && r.Lease.Owner == owner }

// leaseGuard makes a transaction depend on the lease, and can give it up.
func (s *Store) leaseGuard(ref group.Ref, lease Lease, release bool) types.TransactWriteItem {
	if release {
		return types.TransactWriteItem{Delete: &types.Delete{
			TableName: s.db.Name, Key: leaseKey(ref), ConditionExpression: new("holder = :owner AND pokes = :pokes"),
			ExpressionAttributeValues: table.Item{":owner": table.Text(lease.Owner), ":pokes": table.Number(lease.Pokes)},
		}}
	}
	return types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
		TableName: s.db.Name, Key: leaseKey(ref), ConditionExpression: new("holder = :owner"),
		ExpressionAttributeValues: table.Item{":owner": table.Text(lease.Owner)},
	}}
}
