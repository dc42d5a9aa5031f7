package stack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// decode evaluates a tree into a struct.
func (l *loader) decode(tree, target any) error {
	value, err := l.evaluate(tree)
	if err != nil {
		return err
	}
	return convert(value, target)
}

// text evaluates a tree that must give a scalar.
func (l *loader) text(tree any) (string, error) {
	var s scalar
	err := l.decode(tree, &s)
	return string(s), err
}

// evaluate replaces the intrinsic functions in a tree by their values.
// AWS::NoValue is nil, and drops out of the list or map that holds it.
func (l *loader) evaluate(tree any) (any, error) {
	switch tree := tree.(type) {
	case []any:
		return l.evaluateList(tree)
	case map[string]any:
		return l.evaluateObject(tree)
	default:
		return tree, nil
	}
}

func (l *loader) evaluateList(tree []any) (any, error) {
	list := []any{}
	for _, item := range tree {
		value, err := l.evaluate(item)
		if err != nil {
			return nil, err
		}
		if value != nil {
			list = append(list, value)
		}
	}
	return list, nil
}

func (l *loader) evaluateObject(tree map[string]any) (any, error) {
	object := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		if isCall(tree) {
			return l.call(key, tree[key])
		}
		value, err := l.evaluate(tree[key])
		if err != nil {
			return nil, err
		}
		if value != nil {
			object[key] = value
		}
	}
	return object, nil
}

// isCall reports whether an object is an intrinsic function.
func isCall(object map[string]any) bool {
	for key := range object {
		return len(object) == 1 && (key == "Ref" || strings.HasPrefix(key, "Fn::"))
	}
	return false
}

func (l *loader) call(function string, argument any) (any, error) {
	word, isWord := argument.(string)
	list, _ := argument.([]any)
	switch {
	case function == "Ref" && word == "AWS::NoValue":
		return nil, nil //nolint:nilnil // Nil is the value.
	case function == "Ref" && l.Parameters[word].Type == "CommaDelimitedList":
		return members(l.stack.Parameters[word]), nil
	case function == "Ref" && isWord && !strings.Contains(word, "."),
		function == "Fn::GetAtt" && strings.Contains(word, "."):
		return l.lookUp(word)
	case function == "Fn::GetAtt" && len(list) == 2:
		return l.lookUp(fmt.Sprintf("%v.%v", list...))
	case function == "Fn::Sub" && isWord:
		return l.substitute(word, nil)
	case function == "Fn::Sub" && len(list) == 2:
		return l.substitute(fmt.Sprint(list[0]), list[1])
	case function == "Fn::Join" && len(list) == 2:
		var parts []string
		err := l.decode(list[1], &parts)
		return strings.Join(parts, fmt.Sprint(list[0])), err
	case function == "Fn::Split" && len(list) == 2:
		text, err := l.text(list[1])
		return strings.Split(text, fmt.Sprint(list[0])), err
	case function == "Fn::Select" && len(list) == 2:
		return l.choose(list)
	case function == "Fn::ImportValue":
		name, err := l.text(argument)
		if value, ok := l.beside.Exports[name]; ok || err != nil {
			return value, err
		}
		return nil, fmt.Errorf("no export is named %s", name)
	case function == "Fn::If" && len(list) == 3:
		holds, err := l.condition(fmt.Sprint(list[0]))
		if err != nil {
			return nil, err
		}
		if holds {
			return l.evaluate(list[1])
		}
		return l.evaluate(list[2])
	default:
		return nil, wire.Unimplemented("%s of %v", function, argument)
	}
}

func (l *loader) choose(arguments []any) (string, error) {
	var items []string
	i, ok := arguments[0].(json.Number)
	index, _ := i.Int64()
	if err := l.decode(arguments[1], &items); err != nil || !ok || int(index) >= len(items) {
		return "", cmp.Or(err, fmt.Errorf("there is no item %v in %v", arguments[0], items))
	}
	return items[index], nil
}

// lookUp gives the value of a parameter, a resource, or a Resource.Attribute.
func (l *loader) lookUp(name string) (string, error) {
	switch name {
	case "AWS::Partition":
		return wire.Partition, nil
	case "AWS::Region":
		return l.stack.Home.Region, nil
	case "AWS::AccountId":
		return l.stack.Home.Account, nil
	case "AWS::StackName":
		return l.stack.Name, nil
	case "AWS::StackId":
		return l.stack.ID(), nil
	case "AWS::URLSuffix":
		return "amazonaws.com", nil
	}
	if value, ok := l.stack.Parameters[name]; ok {
		return value, nil
	}
	id, attribute, _ := strings.Cut(name, ".")
	resource, err := l.create(id)
	if err != nil {
		return "", err
	}
	value, ok := resource[cmp.Or(attribute, "Ref")]
	if !ok {
		return "", wire.Unimplemented("the attribute %s", name)
	}
	return value, nil
}

var placeholder = regexp.MustCompile(`\$\{[^}]*\}`)

func (l *loader) substitute(format string, variables any) (string, error) {
	var local map[string]scalar
	err := l.decode(variables, &local)
	result := placeholder.ReplaceAllStringFunc(format, func(match string) string {
		name := match[2 : len(match)-1]
		if literal, ok := strings.CutPrefix(name, "!"); ok {
			return "${" + literal + "}"
		}
		if value, ok := local[name]; ok {
			return string(value)
		}
		value, lookUpErr := l.lookUp(name)
		err = cmp.Or(err, lookUpErr)
		return value
	})
	return result, err
}

// wanted reports whether something with an optional Condition is deployed.
func (l *loader) wanted(condition string) (bool, error) {
	if condition == "" {
		return true, nil
	}
	return l.condition(condition)
}

func (l *loader) condition(name string) (bool, error) {
	definition, ok := l.Conditions[name]
	if !ok {
		return false, fmt.Errorf("no condition is named %q", name)
	}
	key := "condition " + name
	if l.pending[key] {
		return false, fmt.Errorf("circular dependency on %s", key)
	}
	l.pending[key] = true
	defer delete(l.pending, key)
	return l.holds(definition)
}

func (l *loader) holds(tree any) (bool, error) {
	call, _ := tree.(map[string]any)
	for function, argument := range call {
		list, _ := argument.([]any)
		switch {
		case len(call) != 1:
		case function == "Condition":
			return l.condition(fmt.Sprint(argument))
		case function == "Fn::Equals" && len(list) == 2:
			a, errA := l.text(list[0])
			b, errB := l.text(list[1])
			return a == b, cmp.Or(errA, errB)
		case function == "Fn::Contains" && len(list) == 2, function == "Fn::EachMemberEquals" && len(list) == 2:
			var have []string
			errList := l.decode(list[0], &have)
			want, errText := l.text(list[1])
			differs := func(member string) bool { return member != want }
			if function == "Fn::Contains" {
				return slices.Contains(have, want), cmp.Or(errList, errText)
			}
			return !slices.ContainsFunc(have, differs), cmp.Or(errList, errText)
		case function == "Fn::Not" && len(list) == 1:
			holds, err := l.holds(list[0])
			return !holds, err
		case function == "Fn::And" && len(list) > 1:
			n, err := l.countHolding(list)
			return n == len(list), err
		case function == "Fn::Or" && len(list) > 1:
			n, err := l.countHolding(list)
			return n > 0, err
		}
	}
	return false, wire.Unimplemented("the condition %v", tree)
}

func (l *loader) countHolding(conditions []any) (int, error) {
	n := 0
	for _, condition := range conditions {
		holds, err := l.holds(condition)
		if err != nil {
			return 0, err
		}
		if holds {
			n++
		}
	}
	return n, nil
}
