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

func (l *loader) checkRule(r rule) error {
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
