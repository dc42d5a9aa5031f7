package dynamodb

import (
	"slices"

	"github.com/nodetend/nodetend/internal/sim/stack"
)

// indexKey is one partition of an index.
type indexKey struct{ index, partition string }

func (t *table) index(name string) (stack.Index, error) {
	at := slices.IndexFunc(t.Indexes, func(index stack.Index) bool { return index.Name == name })
	if at < 0 {
		return stack.Index{}, invalid("The table does not have the specified index: %s", name)
	}
	return t.Indexes[at], nil
}

// checkIndexKeys lets an item lack the key of an index, which leaves it out of that index.
func (t *table) checkIndexKeys(item Item) error {
	for _, index := range t.Indexes {
		if _, has := item[index.PartitionKey]; has && item.Text(index.PartitionKey) == "" {
			return invalid("One or more parameter values were invalid: the key %s of the index %s must be a string that is not empty",
				index.PartitionKey, index.Name)
		}
	}
	return nil
}

// reindex follows a write. An entry that goes or comes is billed as a write of its own.
func (s *Service) reindex(t *table, k key, r *row) {
	for _, index := range t.Indexes {
		was, is := r.previous.Text(index.PartitionKey), r.item.Text(index.PartitionKey)
		if was != "" && was != is {
			s.usage.WriteUnits++
		}
		if is != "" && was != is {
			s.usage.WriteUnits++
			under := indexKey{index.Name, is}
			if at, found := slices.BinarySearchFunc(t.indexed[under], k, key.compare); !found {
				t.indexed[under] = slices.Insert(t.indexed[under], at, k)
			}
		}
	}
}

func (s *Service) queryIndex(t *table, in *queryInput, condition, filter *node) (any, error) {
	index, err := t.index(in.IndexName)
	if err != nil {
		return nil, err
	}
	if in.ConsistentRead {
		return nil, invalid("Consistent reads are not supported on global secondary indexes")
	}
	partition, _, err := splitKeyCondition(condition, index.PartitionKey, "")
	if err != nil {
		return nil, err
	}
	start, err := t.keyOf(in.ExclusiveStartKey)
	if in.ExclusiveStartKey != nil && (err != nil || in.ExclusiveStartKey.Text(index.PartitionKey) != partition) {
		return nil, invalid("The provided starting key is invalid")
	}
	keys := []string{index.PartitionKey, t.PartitionKey, t.SortKey}
	var entries []Item
	for _, k := range t.indexed[indexKey{index.Name, partition}] {
		if in.ExclusiveStartKey != nil && start.compare(k) >= 0 {
			continue
		}
		if item := s.read(t.row(k), false); item.Text(index.PartitionKey) == partition {
			entries = append(entries, item.only(keys...))
		}
	}
	return s.page(slices.Values(entries), &in.paging, filter, keys...), nil
}
