package dynamodb

import (
	"slices"
	"sort"
)

// span returns the rows that a key condition selects after start, in reading order.
func (t *table) span(condition *node, start Item, forward bool) ([]*row, error) {
	partition, onSort, err := splitKeyCondition(condition, t.PartitionKey, t.SortKey)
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

func splitKeyCondition(condition *node, partitionKey, sortKey string) (partition string, onSort *node, err error) {
	notText := func(n node) bool { return n.value == nil || n.value.S == nil || *n.value.S == "" }
	for _, part := range condition.conjuncts() {
		switch {
		case slices.Contains([]string{"OR", "NOT", "IN", "<>", "attribute_exists", "attribute_not_exists"}, part.op):
			return "", nil, invalid("Invalid operator used in KeyConditionExpression: %s", part.op)
		case slices.ContainsFunc(part.args[1:], notText):
			return "", nil, invalid("One or more parameter values were invalid: " +
				"a key is compared with something other than a string that is not empty")
		case part.args[0].name == partitionKey && part.op == "=" && partition == "":
			partition = *part.args[1].value.S
		case part.args[0].name == sortKey && sortKey != "" && onSort == nil:
			onSort = &part
		default:
			return "", nil, invalid("Query key condition not supported")
		}
	}
	if partition == "" {
		return "", nil, invalid("Query condition missed key schema element: %s", partitionKey)
	}
	return partition, onSort, nil
}
