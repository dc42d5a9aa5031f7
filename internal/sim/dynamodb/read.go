package dynamodb

import (
	"slices"
	"sort"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const maxPageBytes = 1 << 20

type describeInput struct{ target }

func (s *Service) describeTable(_ wire.Caller, in *describeInput) (any, error) {
	t, err := s.table(in.TableName)
	if err != nil {
		return nil, err
	}
	type object = map[string]any
	return object{"Table": object{
		"TableName": t.Name, "TableArn": t.ARN, "TableId": t.id, "TableStatus": "ACTIVE", "CreationDateTime": wire.Epoch(t.created),
		"KeySchema":            []object{{"AttributeName": t.PartitionKey, "KeyType": "HASH"}, {"AttributeName": t.SortKey, "KeyType": "RANGE"}},
		"AttributeDefinitions": []object{{"AttributeName": t.PartitionKey, "AttributeType": "S"}, {"AttributeName": t.SortKey, "AttributeType": "S"}},
	}}, nil
}

type getInput struct {
	target

	Key            Item
	ConsistentRead bool
}

func (s *Service) getItem(_ wire.Caller, in *getInput) (any, error) {
	t, err := s.table(in.TableName)
	if err != nil {
		return nil, err
	}
	k, err := t.exactKey(in.Key)
	if err != nil {
		return nil, err
	}
	item := s.read(t.row(k), in.ConsistentRead)
	s.billRead(item.size(), in.ConsistentRead)
	return struct {
		Item Item `json:",omitzero"`
	}{item}, nil
}

type queryInput struct {
	target
	placeholders

	KeyConditionExpression, FilterExpression *string
	ExclusiveStartKey                        Item
	Limit                                    *int
	ScanIndexForward                         *bool
	ConsistentRead                           bool
}

type queryOutput struct {
	Items               []Item
	Count, ScannedCount int
	LastEvaluatedKey    Item `json:",omitzero"`
}

func (s *Service) query(_ wire.Caller, in *queryInput) (any, error) {
	t, err := s.table(in.TableName)
	if err != nil {
		return nil, err
	}
	p := newParser(in.placeholders)
	keys := p.parse("KeyConditionExpression", in.KeyConditionExpression, p.condition)
	filter := p.parse("FilterExpression", in.FilterExpression, p.condition)
	if err := p.finish(); err != nil {
		return nil, err
	}
	if keys == nil || in.Limit != nil && *in.Limit < 1 {
		return nil, invalid("A query needs a KeyConditionExpression, and any Limit must be at least 1")
	}
	rows, err := t.span(keys, in.ExclusiveStartKey, in.ScanIndexForward == nil || *in.ScanIndexForward)
	if err != nil {
		return nil, err
	}

	out, size := queryOutput{Items: []Item{}}, 0
	for _, r := range rows {
		item := s.read(r, in.ConsistentRead)
		if item == nil {
			continue
		}
		if filter.holds(item) {
			out.Items = append(out.Items, item)
		}
		out.ScannedCount++
		// Like DynamoDB, it does not look ahead, so the next page may be empty.
		if size += item.size(); size >= maxPageBytes || in.Limit != nil && out.ScannedCount == *in.Limit {
			out.LastEvaluatedKey = Item{t.PartitionKey: item[t.PartitionKey], t.SortKey: item[t.SortKey]}
			break
		}
	}
	out.Count = len(out.Items)
	s.billRead(size, in.ConsistentRead)
	return out, nil
}

// span returns the rows that a key condition selects after start, in reading order.
func (t *table) span(condition *node, start Item, forward bool) ([]*row, error) {
	partition, onSort, err := t.splitKeyCondition(condition)
	if err != nil {
		return nil, err
	}
	rows := t.partitions[partition]
	if start != nil {
		k, err := t.exactKey(start)
		if err != nil || k.partition != partition || !onSort.holds(start) {
			return nil, invalid("The provided starting key is outside query boundaries based on provided conditions")
		}
		switch i, found := t.search(k); {
		case !forward:
			rows = rows[:i]
		case found:
			rows = rows[i+1:]
		default:
			rows = rows[i:]
		}
	}
	rows = slices.Clone(t.narrow(rows, onSort))
	if !forward {
		slices.Reverse(rows)
	}
	return rows, nil
}

// narrow finds the rows that meet a condition on the sort key. They are always adjacent.
func (t *table) narrow(rows []*row, onSort *node) []*row {
	if onSort == nil {
		return rows
	}
	if onSort.op[0] != '<' {
		least := *onSort.args[1].value.S
		rows = rows[sort.Search(len(rows), func(i int) bool { return rows[i].sort > least || rows[i].sort == least && onSort.op != ">" }):]
	}
	return rows[:sort.Search(len(rows), func(i int) bool { return !onSort.holds(Item{t.SortKey: {S: &rows[i].sort}}) })]
}

func (t *table) splitKeyCondition(condition *node) (partition string, onSort *node, err error) {
	notText := func(n node) bool { return n.value == nil || n.value.S == nil || *n.value.S == "" }
	for _, part := range condition.conjuncts() {
		switch {
		case slices.Contains([]string{"OR", "NOT", "IN", "<>", "attribute_exists", "attribute_not_exists"}, part.op):
			return "", nil, invalid("Invalid operator used in KeyConditionExpression: %s", part.op)
		case slices.ContainsFunc(part.args[1:], notText):
			return "", nil, invalid("One or more parameter values were invalid: a key is compared with something other than a string that is not empty")
		case part.args[0].name == t.PartitionKey && part.op == "=" && partition == "":
			partition = *part.args[1].value.S
		case part.args[0].name == t.SortKey && onSort == nil:
			onSort = &part
		default:
			return "", nil, invalid("Query key condition not supported")
		}
	}
	if partition == "" {
		return "", nil, invalid("Query condition missed key schema element: %s", t.PartitionKey)
	}
	return partition, onSort, nil
}
