package dynamodb

import (
	"bytes"
	"maps"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const maxItemBytes = 400 << 10

// Item is a stored item. It is never changed in place.
type Item map[string]Value

// Value is an attribute value as it goes over the wire. One field is set.
type Value struct {
	S    *string  `json:",omitzero"`
	N    *string  `json:",omitzero"`
	B    []byte   `json:",omitzero"`
	BOOL *bool    `json:",omitzero"`
	NULL *bool    `json:",omitzero"`
	M    Item     `json:",omitzero"`
	L    []Value  `json:",omitzero"`
	SS   []string `json:",omitzero"`
}

// Text returns the named attribute if it is a string, and otherwise "".
func (item Item) Text(name string) string {
	if s := item[name].S; s != nil {
		return *s
	}
	return ""
}

// Digits and exponent are bounded so that no number is costly to read.
var validNumber = regexp.MustCompile(`^[-+]?(\d{1,38}\.?\d{0,38}|\.\d{1,38})([eE][-+]?\d{1,3})?$`)

// number returns the value of a valid N.
func (v Value) number() *big.Rat {
	n, _ := new(big.Rat).SetString(*v.N)
	return n
}

func numberValue(n *big.Rat) Value {
	digits, _ := n.FloatPrec()
	return Value{N: new(n.FloatString(digits))}
}

// order compares two strings, numbers or binaries. It reports false for any other pair.
func order(a, b Value) (int, bool) {
	switch {
	case a.S != nil && b.S != nil:
		return strings.Compare(*a.S, *b.S), true
	case a.N != nil && b.N != nil:
		return a.number().Cmp(b.number()), true
	case a.B != nil && b.B != nil:
		return bytes.Compare(a.B, b.B), true
	default:
		return 0, false
	}
}

func equal(a, b Value) bool {
	if o, ok := order(a, b); ok {
		return o == 0
	}
	if a.SS != nil && b.SS != nil {
		return slices.Equal(slices.Sorted(slices.Values(a.SS)), slices.Sorted(slices.Values(b.SS)))
	}
	return reflect.DeepEqual(a, b)
}

func (item Item) validate() error {
	for _, name := range slices.Sorted(maps.Keys(item)) {
		if err := item[name].validate(); err != nil {
			return err
		}
	}
	return nil
}

func (v Value) validate() error {
	switch {
	case reflect.ValueOf(v).IsZero():
		return invalid("Supplied AttributeValue is empty, must contain exactly one of the supported datatypes")
	case v.N != nil && !validNumber.MatchString(*v.N):
		return invalid("The parameter cannot be converted to a numeric value: %s", *v.N)
	case v.SS != nil && (len(v.SS) == 0 || len(slices.Compact(slices.Sorted(slices.Values(v.SS)))) < len(v.SS)):
		return invalid("One or more parameter values were invalid: a string set may not be empty or hold duplicates")
	}
	for _, member := range v.L {
		if err := member.validate(); err != nil {
			return err
		}
	}
	return v.M.validate()
}

// size is what DynamoDB counts against limits and capacity.
func (item Item) size() int {
	n := 0
	for name, v := range item {
		n += len(name) + v.size()
	}
	return n
}

func (v Value) size() int {
	switch {
	case v.S != nil:
		return len(*v.S)
	case v.N != nil:
		return (len(*v.N)+1)/2 + 1
	case v.B != nil:
		return len(v.B)
	case v.SS != nil:
		return len(strings.Join(v.SS, ""))
	case v.M != nil || v.L != nil:
		n := 3 + len(v.M) + len(v.L) + v.M.size()
		for _, member := range v.L {
			n += member.size()
		}
		return n
	default:
		return 1
	}
}

func invalid(format string, args ...any) error {
	return wire.Errorf("ValidationException", format, args...)
}
