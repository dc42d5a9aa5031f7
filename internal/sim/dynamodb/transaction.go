package dynamodb

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	maxTransactionItems = 100
	maxTransactionBytes = 4 << 20
	maxTokenLength      = 36
	tokenLife           = 10 * time.Minute
)

type transactInput struct {
	TransactItems      transaction
	ClientRequestToken string
}

type transaction []transactItem

type transactItem struct{ Put, Update, Delete, ConditionCheck *writeInput }

// write returns the item's one write, or nil if it has none.
func (item transactItem) write() (kind string, in *writeInput) {
	switch {
	case item.Put != nil:
		return put, item.Put
	case item.Update != nil:
		return update, item.Update
	case item.Delete != nil:
		return remove, item.Delete
	default:
		return check, item.ConditionCheck
	}
}

// needs lists the permissions. IAM has no action for the transaction itself.
func (s *Service) needs(t transaction) ([]wire.Permission, error) {
	needs := []wire.Permission{}
	for _, item := range t {
		kind, in := item.write()
		if in == nil {
			continue
		}
		if s.homeOf(in.TableName) != s.Home {
			return nil, wire.Unimplemented("a transaction on a table in another account or Region")
		}
		need := wire.Permission{Action: kind, Resource: s.arn(in.TableName)}
		written, err := s.table(in.TableName)
		if err == nil { // The transaction itself tells of a table that is missing.
			need.Conditions = conditionsOf(in, written)
		}
		needs = append(needs, need)
	}
	return needs, nil
}

func (s *Service) transactWriteItems(_ wire.Caller, in *transactInput) (any, error) {
	token := in.ClientRequestToken
	if len(token) > maxTokenLength {
		return nil, invalid("Value at 'clientRequestToken' failed to satisfy constraint: "+
			"Member must have length less than or equal to %d", maxTokenLength)
	}
	if earlier, ok := s.tokens[token]; ok {
		if !reflect.DeepEqual(earlier, in.TransactItems) {
			return nil, wire.Errorf("IdempotentParameterMismatchException", "The client request token was used with other parameters")
		}
		return struct{}{}, nil
	}
	changes, err := s.prepareAll(in.TransactItems)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		s.usage.WriteUnits += 2 * c.cost()
	}
	if slices.ContainsFunc(changes, func(c *change) bool { return c.refusal != nil }) {
		return nil, cancellation(changes)
	}
	for _, c := range changes {
		s.commit(c)
	}
	if token != "" {
		s.tokens[token] = in.TransactItems
		s.engine.After(tokenLife, func() { delete(s.tokens, token) })
	}
	return struct{}{}, nil
}

func (s *Service) prepareAll(t transaction) ([]*change, error) {
	if len(t) < 1 || len(t) > maxTransactionItems {
		return nil, invalid("Value at 'transactItems' failed to satisfy constraint: "+
			"Member must have length between 1 and %d", maxTransactionItems)
	}
	var changes []*change
	size := 0
	for _, item := range t {
		kind, in := item.write()
		if in == nil {
			return nil, invalid("TransactItems can only contain one of Check, Put, Update or Delete")
		}
		c, err := s.prepare(kind, in)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(changes, func(other *change) bool { return other.table == c.table && other.key == c.key }) {
			return nil, invalid("Transaction request cannot include multiple operations on one item")
		}
		size += c.after.size()
		if size > maxTransactionBytes {
			return nil, invalid("Transaction request cannot be larger than 4 MB")
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func cancellation(changes []*change) error {
	codes := make([]string, len(changes))
	reasons := make([]map[string]any, len(changes))
	for i, c := range changes {
		codes[i], reasons[i] = "None", map[string]any{}
		if c.refusal != nil {
			codes[i], reasons[i]["Message"] = "ConditionalCheckFailed", c.refusal.Message
			maps.Copy(reasons[i], c.refusal.Fields)
		}
		reasons[i]["Code"] = codes[i]
	}
	e := wire.Errorf("TransactionCanceledException",
		"Transaction cancelled, please refer cancellation reasons for specific reasons [%s]", strings.Join(codes, ", "))
	e.Fields = map[string]any{"Message": e.Message, "CancellationReasons": reasons}
	return e
}
