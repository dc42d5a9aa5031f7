package dynamodb

import (
	"cmp"
	"hash/crc32"
	"iter"
	"maps"
	"slices"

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
		"KeySchema": []object{{"AttributeName": t.PartitionKey, "KeyType": "HASH"}, {"AttributeName": t.SortKey, "KeyType": "RANGE"}},
		"AttributeDefinitions": []object{
			{"AttributeName": t.PartitionKey, "AttributeType": "S"}, {"AttributeName": t.SortKey, "AttributeType": "S"},
		},
	}}, nil
}

type getInput struct {
	target

	Key            Item
	ConsistentRead bool
}

func (in *getInput) leadingKey(t *table) string { return in.Key.Text(t.PartitionKey) }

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

// paging is what a Query and a Scan have in common.
type paging struct {
	target
	placeholders

	FilterExpression  *string
	ExclusiveStartKey Item
	Limit             *int
	ConsistentRead    bool
}

type queryInput struct {
	paging

	IndexName              string
	KeyConditionExpression *string
	ScanIndexForward       *bool
}

func (in *queryInput) aim() (table, index string) { return in.TableName, in.IndexName }

func (in *queryInput) leadingKey(t *table) string {
	p, partitionKey := newParser(in.placeholders), t.PartitionKey
	if index, err := t.index(in.IndexName); err == nil {
		partitionKey = index.PartitionKey
	}
	keys := p.parse("KeyConditionExpression", in.KeyConditionExpression, p.condition)
	p.parse("FilterExpression", in.FilterExpression, p.condition)
	if p.finish() != nil || keys == nil {
		return ""
	}
	partition, _, _ := splitKeyCondition(keys, partitionKey, t.SortKey) // the query itself tells of a fault
	return partition
}

type page struct {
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
	if in.IndexName != "" {
		return s.queryIndex(t, in, keys, filter)
	}
	rows, err := t.span(keys, in.ExclusiveStartKey, in.ScanIndexForward == nil || *in.ScanIndexForward)
	if err != nil {
		return nil, err
	}
	return s.page(s.items(rows, in.ConsistentRead), &in.paging, filter, t.PartitionKey, t.SortKey), nil
}

// scan goes through the partitions in an order that means nothing, as DynamoDB does.
func (s *Service) scan(_ wire.Caller, in *paging) (any, error) {
	t, err := s.table(in.TableName)
	if err != nil {
		return nil, err
	}
	p := newParser(in.placeholders)
	filter := p.parse("FilterExpression", in.FilterExpression, p.condition)
	if err := p.finish(); err != nil {
		return nil, err
	}
	if in.Limit != nil && *in.Limit < 1 {
		return nil, invalid("Limit must be at least 1")
	}
	var start key
	if in.ExclusiveStartKey != nil {
		if start, err = t.exactKey(in.ExclusiveStartKey); err != nil {
			return nil, err
		}
	}
	var rows []*row
	for _, partition := range slices.SortedFunc(maps.Keys(t.partitions), byHash) {
		for _, r := range t.partitions[partition] {
			if in.ExclusiveStartKey == nil || start.compare(key{partition, r.sort}) < 0 {
				rows = append(rows, r)
			}
		}
	}
	return s.page(s.items(rows, in.ConsistentRead), in, filter, t.PartitionKey, t.SortKey), nil
}

func byHash(a, b string) int {
	return cmp.Or(cmp.Compare(crc32.ChecksumIEEE([]byte(a)), crc32.ChecksumIEEE([]byte(b))), cmp.Compare(a, b))
}

func (k key) compare(other key) int {
	return cmp.Or(byHash(k.partition, other.partition), cmp.Compare(k.sort, other.sort))
}

func (s *Service) items(rows []*row, consistent bool) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, r := range rows {
			if item := s.read(r, consistent); item != nil && !yield(item) {
				return
			}
		}
	}
}

// page takes items until it is full. The attributes named by keys say where the next page starts.
func (s *Service) page(items iter.Seq[Item], in *paging, filter *node, keys ...string) page {
	out, size := page{Items: []Item{}}, 0
	for item := range items {
		if filter.holds(item) {
			out.Items = append(out.Items, item)
		}
		out.ScannedCount++
		// Like DynamoDB, it does not look ahead, so the next page may be empty.
		size += item.size()
		if size >= maxPageBytes || in.Limit != nil && out.ScannedCount == *in.Limit {
			out.LastEvaluatedKey = item.only(keys...)
			break
		}
	}
	out.Count = len(out.Items)
	s.billRead(size, in.ConsistentRead)
	return out
}

func (item Item) only(names ...string) Item {
	part := Item{}
	for _, name := range names {
		part[name] = item[name]
	}
	return part
}
