package stack

import (
	"fmt"
	"maps"
	"slices"
)

// rule is an entry of the template's Rules, which judge the parameters together.
type rule struct {
	RuleCondition any
	Assertions    []struct {
		Assert            any
		AssertDescription string
	}
}

func (l *loader) checkRules() error {
	for _, name := range slices.Sorted(maps.Keys(l.Rules)) {
		if err := l.checkRule(l.Rules[name]); err != nil {
			return fmt.Errorf("rule %s: %w", name, err)
		}
	}
	return nil
}

// ruleFunctions are the functions that CloudFormation allows in a rule, as far as they are simulated.
// https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/rules-section-structure.html
var ruleFunctions = []string{"Fn::And", "Fn::Contains", "Fn::EachMemberEquals", "Fn::Equals", "Fn::Not", "Fn::Or", "Ref"}

// checkFunctions refuses what only a condition or a resource may use, since rules are judged before either exists.
func (l *loader) checkFunctions(tree any) error {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			if err := l.checkFunctions(item); err != nil {
				return err
			}
		}
	case map[string]any:
		for function, argument := range tree {
			if !slices.Contains(ruleFunctions, function) {
				return fmt.Errorf("a rule can't use %s", function)
			}
			if _, isResource := l.Resources[fmt.Sprint(argument)]; isResource {
				return fmt.Errorf("a rule can't refer to the resource %s", argument)
			}
			if err := l.checkFunctions(argument); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) checkRule(r rule) error {
	trees := []any{r.RuleCondition}
	for _, a := range r.Assertions {
		trees = append(trees, a.Assert)
	}
	if err := l.checkFunctions(trees); err != nil {
		return err
	}
	if r.RuleCondition != nil {
		if applies, err := l.holds(r.RuleCondition); err != nil || !applies {
			return err
		}
	}
	for _, a := range r.Assertions {
		holds, err := l.holds(a.Assert)
		if err != nil {
			return err
		}
		if !holds {
			return fmt.Errorf("the parameters are refused: %s", a.AssertDescription)
		}
	}
	return nil
}
