package states

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// rule is a choice rule: a test of Variable, or And, Or or Not over other rules.
type rule struct {
	next     string
	variable path
	operator string
	operand  any // a literal, or a path if the operator's name ended in "Path"
	rules    []rule
}

var (
	comparison = regexp.MustCompile(`^(?:(?:String|Numeric)(?:Equals|(?:LessThan|GreaterThan)(?:Equals)?)|BooleanEquals)(?:Path)?$`)
	typeTest   = regexp.MustCompile(`^Is(?:Present|Null|String|Numeric|Boolean)$`)
)

// UnmarshalJSON implements json.Unmarshaler.
func (r *rule) UnmarshalJSON(data []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	for name, value := range fields {
		var err error
		switch name {
		case "Comment":
		case "Next":
			err = json.Unmarshal(value, &r.next)
		case "Variable":
			err = json.Unmarshal(value, &r.variable)
		default:
			err = r.setOperator(name, value)
		}
		if err != nil {
			return err
		}
	}
	if r.operator == "" || r.variable.given() == (len(r.rules) > 0) {
		return errors.New("a choice rule needs a Variable and a test, or else And, Or or Not")
	}
	return nil
}

func (r *rule) setOperator(name string, value []byte) error {
	if r.operator != "" {
		return errors.New("a choice rule has more than one operator")
	}
	var byPath bool
	r.operator, byPath = strings.CutSuffix(name, "Path")
	switch {
	case name == "And" || name == "Or":
		return json.Unmarshal(value, &r.rules)
	case name == "Not":
		r.rules = make([]rule, 1)
		return json.Unmarshal(value, &r.rules[0])
	case !comparison.MatchString(name) && !typeTest.MatchString(name):
		return wire.Unimplemented("the choice operator %q", name)
	case byPath:
		var p path
		err := json.Unmarshal(value, &p)
		r.operand = p
		return err
	default:
		return decodeStrictly(value, &r.operand)
	}
}

func (r rule) holds(s scope) (bool, *failure) {
	switch r.operator {
	case "Not":
		holds, failed := r.rules[0].holds(s)
		return !holds, failed
	case "And", "Or":
		decisive := r.operator == "Or"
		for _, inner := range r.rules {
			if holds, failed := inner.holds(s); failed != nil || holds == decisive {
				return decisive, failed
			}
		}
		return !decisive, nil
	}

	value, failed := r.variable.find(s)
	if r.operator == "IsPresent" {
		return r.operand == (failed == nil), nil
	}
	if failed != nil {
		return false, failed
	}
	if kind, ok := strings.CutPrefix(r.operator, "Is"); ok {
		return r.operand == (kindOf(value) == kind), nil
	}
	operand := r.operand
	if p, ok := operand.(path); ok {
		operand, failed = p.find(s)
		if failed != nil {
			return false, failed
		}
	}
	return compare(r.operator, value, operand), nil
}

// kindOf names the type of a value as the operators do.
func kindOf(value any) string {
	switch value.(type) {
	case nil:
		return "Null"
	case string:
		return "String"
	case json.Number:
		return "Numeric"
	case bool:
		return "Boolean"
	default:
		return "Container"
	}
}

// compare is false for values that are not of the operator's type.
func compare(operator string, a, b any) bool {
	relation, ok := strings.CutPrefix(operator, kindOf(a))
	if !ok || kindOf(a) != kindOf(b) {
		return false
	}
	var order int
	switch a := a.(type) {
	case string:
		order = cmp.Compare(a, b.(string))
	case json.Number:
		// A number out of range comes back as an infinity, which still compares.
		x, _ := a.Float64()
		y, _ := b.(json.Number).Float64()
		order = cmp.Compare(x, y)
	default:
		return a == b
	}
	return order == 0 && strings.HasSuffix(relation, "Equals") ||
		order < 0 && strings.HasPrefix(relation, "LessThan") ||
		order > 0 && strings.HasPrefix(relation, "GreaterThan")
}
