// Package dynamodb simulates DynamoDB tables with a string partition key and a string sort key.
package dynamodb

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	// replicaLag is how long a read that is not consistent may miss a write.
	replicaLag = time.Second
	// expiryLag is how long an item outlives its time to live. AWS says "a few days".
	expiryLag = 48 * time.Hour
)

// Usage is what DynamoDB bills on demand, in request units.
type Usage struct{ ReadUnits, WriteUnits float64 }

// Service holds the tables.
type Service struct {
	// Home is where the tables are.
	Home wire.Home
	// Remote, if set, is DynamoDB in another account, whose tables a call can name by their ARNs.
	Remote *Service
	// RemoteDown makes every call to Remote fail.
	RemoteDown bool

	engine *engine.Engine
	tables map[string]*table
	tokens map[string]transaction
	usage  Usage
}

type table struct {
	stack.Table

	id         string
	created    time.Time
	partitions map[string][]*row  // each by sort key
	indexed    map[indexKey][]key // the rows that are, or once were, under each key of an index
}

type key struct{ partition, sort string }

// row is the place of one key. It stays for replicaLag after its item is deleted.
type row struct {
	sort           string
	item, previous Item
	written        time.Time
	cleanUp        *engine.Timer
}

// New returns a service with no tables.
func New(e *engine.Engine) *Service {
	return &Service{Home: wire.DefaultHome(), engine: e, tables: map[string]*table{}, tokens: map[string]transaction{}}
}

// CreateTable makes an empty table, created now.
func (s *Service) CreateTable(t stack.Table) {
	s.tables[t.Name] = &table{t, s.engine.UUID(), s.engine.Now(), map[string][]*row{}, map[indexKey][]key{}}
}

// Lose replaces the named table, which must exist, by an empty one created now.
func (s *Service) Lose(name string) { s.CreateTable(s.tables[name].Table) }

// Items returns the items of the named table, which must exist, in key order.
func (s *Service) Items(name string) []Item {
	t := s.tables[name]
	var items []Item
	for _, partition := range slices.Sorted(maps.Keys(t.partitions)) {
		for _, r := range t.partitions[partition] {
			if r.item != nil {
				items = append(items, r.item)
			}
		}
	}
	return items
}

// Item returns one item of the named table, which must exist, or nil.
func (s *Service) Item(name, partitionKey, sortKey string) Item {
	return s.tables[name].row(key{partitionKey, sortKey}).item
}

// Usage returns the totals so far.
func (s *Service) Usage() Usage { return s.usage }

func (s *Service) table(name string) (*table, error) {
	if isARN(name) {
		name = strings.TrimPrefix(name, s.arn(""))
	}
	t, ok := s.tables[name]
	if !ok {
		return nil, errNoTable(name)
	}
	return t, nil
}

func errNoTable(name string) error {
	return wire.Errorf("ResourceNotFoundException", "Requested resource not found: Table: %s not found", name)
}

// keyOf returns the key of an item.
func (t *table) keyOf(item Item) (key, error) {
	k := key{item.Text(t.PartitionKey), item.Text(t.SortKey)}
	if k.partition == "" || k.sort == "" {
		return k, invalid("One or more parameter values were invalid: the keys %s and %s must be strings that are not empty",
			t.PartitionKey, t.SortKey)
	}
	if len(k.partition) > 2048 || len(k.sort) > 1024 {
		return k, invalid("One or more parameter values were invalid: a key has exceeded the maximum size limit")
	}
	return k, nil
}

// exactKey is keyOf for a Key parameter, which may hold nothing else.
func (t *table) exactKey(item Item) (key, error) {
	if len(item) != 2 {
		return key{}, invalid("The provided key element does not match the schema")
	}
	return t.keyOf(item)
}

func (t *table) search(k key) (int, bool) {
	return slices.BinarySearchFunc(t.partitions[k.partition], k.sort, func(r *row, sort string) int { return strings.Compare(r.sort, sort) })
}

// row returns the row of a key, or a new one that is not in the table.
func (t *table) row(k key) *row {
	if i, ok := t.search(k); ok {
		return t.partitions[k.partition][i]
	}
	return &row{sort: k.sort}
}

// read returns a row's item. Unless it is consistent, it may miss a recent write.
func (s *Service) read(r *row, consistent bool) Item {
	if !consistent && s.engine.Now().Sub(r.written) < replicaLag && s.engine.Chance(0.5) {
		return r.previous
	}
	return r.item
}

// store writes an item, or deletes it if it is nil.
func (s *Service) store(t *table, k key, item Item) {
	r := t.row(k)
	if i, ok := t.search(k); !ok {
		t.partitions[k.partition] = slices.Insert(t.partitions[k.partition], i, r)
	}
	r.previous, r.item, r.written = r.item, item, s.engine.Now()
	s.reindex(t, k, r)

	drop := func() {
		i, _ := t.search(k)
		t.partitions[k.partition] = slices.Delete(t.partitions[k.partition], i, i+1)
	}
	r.cleanUp.Stop()
	if item == nil {
		r.cleanUp = s.engine.After(replicaLag, drop)
	} else if expires := item[t.TimeToLive].N; expires != nil {
		if seconds, err := strconv.ParseInt(*expires, 10, 64); err == nil {
			r.cleanUp = s.engine.At(time.Unix(seconds, 0).UTC().Add(expiryLag), drop)
		}
	}
}

func (s *Service) billRead(size int, consistent bool) {
	if consistent {
		s.usage.ReadUnits += units(size, 4096)
	} else {
		s.usage.ReadUnits += units(size, 4096) / 2
	}
}

func units(size, unit int) float64 { return float64(max(1, (size+unit-1)/unit)) }
