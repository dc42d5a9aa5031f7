package dynamodb

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// holds evaluates a condition. A nil condition holds, and a nil item has no attributes.
func (n *node) holds(item Item) bool {
	if n == nil {
		return true
	}
	arg := func(i int) *Value { return n.args[i].read(item) }
	switch n.op {
	case "()":
		return n.args[0].holds(item)
	case "NOT":
		return !n.args[0].holds(item)
	case "AND":
		return n.args[0].holds(item) && n.args[1].holds(item)
	case "OR":
		return n.args[0].holds(item) || n.args[1].holds(item)
	case "attribute_exists":
		return arg(0) != nil
	case "attribute_not_exists":
		return arg(0) == nil
	case "begins_with":
		text, prefix := arg(0), arg(1)
		return text != nil && prefix != nil && text.S != nil && prefix.S != nil && strings.HasPrefix(*text.S, *prefix.S)
	case "BETWEEN":
		return compare(">=", arg(0), arg(1)) && compare("<=", arg(0), arg(2))
	case "IN":
		return slices.ContainsFunc(n.args[1:], func(option node) bool { return compare("=", arg(0), option.read(item)) })
	default:
		return compare(n.op, arg(0), arg(1))
	}
}

// read returns the value of an operand, or nil if the item lacks it.
func (n *node) read(item Item) *Value {
	if n.op == "if_not_exists" {
		return cmp.Or(n.args[0].read(item), n.args[1].read(item))
	}
	if value, ok := item[n.name]; ok {
		return &value
	}
	return n.value
}

// compare is false where a side is missing or the types differ, except for "<>".
func compare(operator string, a, b *Value) bool {
	if operator == "<>" {
		return !compare("=", a, b)
	}
	if a == nil || b == nil {
		return false
	}
	if operator == "=" {
		return equal(*a, *b)
	}
	o, ok := order(*a, *b)
	return ok && (o < 0 && operator[0] == '<' || o > 0 && operator[0] == '>' || o == 0 && strings.HasSuffix(operator, "="))
}

// conjuncts flattens a tree of ANDs.
func (n *node) conjuncts() []node {
	switch n.op {
	case "()":
		return n.args[0].conjuncts()
	case "AND":
		return slices.Concat(n.args[0].conjuncts(), n.args[1].conjuncts())
	default:
		return []node{*n}
	}
}

// applyActions returns item as an update leaves it. Every action reads the item as it was.
func applyActions(actions []node, item Item) (Item, error) {
	updated := maps.Clone(item)
	for _, action := range actions {
		var err error
		switch action.op {
		case "SET":
			updated[action.name], err = action.args[0].calculate(item)
		case "ADD":
			updated[action.name], err = add(item, action.name, *action.args[0].value)
		default:
			delete(updated, action.name)
		}
		if err != nil {
			return nil, err
		}
	}
	return updated, nil
}

func (n *node) calculate(item Item) (Value, error) {
	if n.op != "+" && n.op != "-" {
		value := n.read(item)
		if value == nil {
			return Value{}, invalid("The provided expression refers to an attribute that does not exist in the item")
		}
		return *value, nil
	}
	a, errA := n.args[0].calculate(item)
	b, errB := n.args[1].calculate(item)
	switch {
	case errA != nil || errB != nil:
		return Value{}, cmp.Or(errA, errB)
	case a.N == nil || b.N == nil:
		return Value{}, wrongOperand()
	case n.op == "+":
		return numberValue(new(big.Rat).Add(a.number(), b.number())), nil
	default:
		return numberValue(new(big.Rat).Sub(a.number(), b.number())), nil
	}
}

func add(item Item, name string, addend Value) (Value, error) {
	old, exists := item[name]
	switch {
	case !exists && (addend.N != nil || addend.SS != nil):
		return addend, nil
	case old.N != nil && addend.N != nil:
		return numberValue(new(big.Rat).Add(old.number(), addend.number())), nil
	case old.SS != nil && addend.SS != nil:
		return Value{SS: slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.SS, addend.SS))))}, nil
	default:
		return Value{}, wrongOperand()
	}
}

func wrongOperand() error {
	return invalid("An operand in the update expression has an incorrect data type")
}
