package dynamodb

import (
	"cmp"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// The kinds of write, named by their IAM actions.
const (
	put    = "dynamodb:PutItem"
	update = "dynamodb:UpdateItem"
	remove = "dynamodb:DeleteItem"
	check  = "dynamodb:ConditionCheckItem"
)

// writeInput is a write of any kind, alone or in a transaction.
type writeInput struct {
	target
	placeholders

	Item, Key                                         Item
	ConditionExpression, UpdateExpression             *string
	ReturnValues, ReturnValuesOnConditionCheckFailure string
}

func (in *writeInput) leadingKey(t *table) string {
	return cmp.Or(in.Item.Text(t.PartitionKey), in.Key.Text(t.PartitionKey))
}

// change is a write that has been worked out and not yet made.
type change struct {
	kind          string
	table         *table
	key           key
	before, after Item
	actions       []node
	// refusal is set if the condition does not hold.
	refusal *wire.Error
}

func (s *Service) prepare(kind string, in *writeInput) (*change, error) {
	t, err := s.table(in.TableName)
	if err != nil {
		return nil, err
	}
	c := &change{kind: kind, table: t}
	if kind == put {
		c.key, err = t.keyOf(in.Item)
	} else {
		c.key, err = t.exactKey(in.Key)
	}
	p := newParser(in.placeholders)
	condition := p.parse("ConditionExpression", in.ConditionExpression, p.condition)
	if actions := p.parse("UpdateExpression", in.UpdateExpression, p.update); actions != nil {
		c.actions = actions.args
	}
	if err := cmp.Or(err, p.finish(), in.Item.validate()); err != nil {
		return nil, err
	}
	if c.touches(t.PartitionKey) || c.touches(t.SortKey) {
		return nil, invalid("One or more parameter values were invalid: Cannot update an attribute that is part of the key")
	}

	c.before = t.row(c.key).item
	switch {
	case !condition.holds(c.before):
		c.refusal = wire.Errorf("ConditionalCheckFailedException", "The conditional request failed")
		if in.ReturnValuesOnConditionCheckFailure == "ALL_OLD" && c.before != nil {
			c.refusal.Fields = map[string]any{"Item": c.before}
		}
	case kind == put:
		c.after = in.Item
	case kind == update && c.before == nil:
		c.after, err = applyActions(c.actions, in.Key)
	case kind == update:
		c.after, err = applyActions(c.actions, c.before)
	}
	if c.after.size() > maxItemBytes {
		return nil, invalid("Item size has exceeded the maximum allowed size")
	}
	return c, cmp.Or(err, t.checkIndexKeys(c.after))
}

func (c *change) touches(attribute string) bool {
	return slices.ContainsFunc(c.actions, func(action node) bool { return action.name == attribute })
}

// cost is in write units. A write whose condition fails is billed too.
func (c *change) cost() float64 { return units(max(c.before.size(), c.after.size()), 1024) }

func (s *Service) commit(c *change) {
	if c.kind != check {
		s.store(c.table, c.key, c.after)
	}
}

func (s *Service) write(kind string, in *writeInput) (any, error) {
	c, err := s.prepare(kind, in)
	if err != nil {
		return nil, err
	}
	attributes, err := c.returned(in.ReturnValues)
	if err != nil {
		return nil, err
	}
	s.usage.WriteUnits += c.cost()
	if c.refusal != nil {
		return nil, c.refusal
	}
	s.commit(c)
	return struct {
		Attributes Item `json:",omitempty"`
	}{attributes}, nil
}

// returned gives the attributes that ReturnValues asks for.
func (c *change) returned(which string) (Item, error) {
	touched := func(item Item) Item {
		item = maps.Clone(item)
		maps.DeleteFunc(item, func(name string, _ Value) bool { return !c.touches(name) })
		return item
	}
	switch {
	case which == "" || which == "NONE":
		return Item{}, nil
	case which == "ALL_OLD":
		return c.before, nil
	case which == "ALL_NEW" && c.kind == update:
		return c.after, nil
	case which == "UPDATED_OLD" && c.kind == update:
		return touched(c.before), nil
	case which == "UPDATED_NEW" && c.kind == update:
		return touched(c.after), nil
	default:
		return nil, invalid("Return values set to invalid value")
	}
}
